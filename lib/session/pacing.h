/* How many rounds a session takes, and the level at which they are judged. */
#ifndef SESSION_PACING_H
#define SESSION_PACING_H

#include "session/sampling.h"
#include "session/session.h"

/* Set the first three members, and leave the rest zero. */
typedef struct {
    Session *session;
    RunList runs;   /* of its sides */
    bool is_sliced; /* it set out to slice its rounds */

    size_t fewest_rounds; /* that give every case an interval */
    size_t rounds_done;
    Look look; /* the latest */
    double looked_at_ns;
} Pacing;

/* Also gives the runs their seed and level. */
Pace pacing_choose(Pacing *pacing);
/* `sequential` is for rounds whose number depends on what they show. */
double pacing_level(const Pacing *pacing, bool sequential);
/* After each whole round of several sides. */
bool pacing_is_enough(Pacing *pacing, size_t rounds);
/* After the last: says so if --precision was not reached. */
void pacing_tell_of_precision(const Pacing *pacing);

#endif
