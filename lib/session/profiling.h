/* Executing a benchmark under an instrument, without timing it. */
#ifndef SESSION_PROFILING_H
#define SESSION_PROFILING_H

#include "notebook/profiles.h"

typedef struct {
    const char *only;       /* a case's name; NULL: each of them */
    const char *with;       /* NULL: the first profiler that works */
    const char *call_graph; /* perf's way of finding callers, or NULL */
    const char *build;      /* in place of the sides' own, in copies; or NULL */
    bool wants_lines;
} ProfileRequest;

/* Gives the sides their profiles, also those that were taken before a failure. `before` is NULL for
 * one side, and `after` must have a definition. Nothing is stored. Of two sides, one that ran
 * otherwise than its run did loses that run. */
int profiling_record(Project *project, const ProfileRequest *request, ProfiledSide *before,
                     ProfiledSide *after, Error *error);

#endif
