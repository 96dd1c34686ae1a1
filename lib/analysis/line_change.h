/* Which source lines cost more or less in one counted profile than in another. An edit moves the
 * lines below it, so they are matched by file and text, and those that read alike add up. */
#ifndef ANALYSIS_LINE_CHANGE_H
#define ANALYSIS_LINE_CHANGE_H

#include "analysis/profile_change.h"

typedef struct {
    const ProfileLine *sides[2]; /* the hottest that reads so; NULL where a side has none */
    double amounts[2];           /* in the profiler's unit */
} LineChange;

typedef LIST(LineChange) LineChanges;

/* Those of LEAST_CHANGE_SHOWN or more, the largest first. A file is left out when a line that
 * matters lacks its text, since its twin would seem to be new. Sampled profiles have none. */
LineChanges line_changes(Arena *arena, const ProfileChange *change);

#endif
