/* Executing a stored run's benchmark under a profiler, without timing it. */
#ifndef SESSION_PROFILING_H
#define SESSION_PROFILING_H

#include "model/profile.h"
#include "model/run.h"
#include "notebook/project.h"

typedef struct {
    const Run *run;         /* which must have a definition */
    const Case *only;       /* NULL: each of its cases */
    const char *with;       /* NULL: the first profiler that works */
    const char *call_graph; /* perf's way of finding callers, or NULL */
    const char *build;      /* in place of the run's own, in a copy; or NULL */
    bool wants_lines;
} ProfileRequest;

/* `profiles` keeps those that were taken before a failure. Nothing is stored. */
int profiling_record(Project *project, const ProfileRequest *request, ProfileList *profiles,
                     Error *error);

#endif
