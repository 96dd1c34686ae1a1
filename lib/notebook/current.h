/* The run that stands for a benchmark as it is now. */
#ifndef NOTEBOOK_CURRENT_H
#define NOTEBOOK_CURRENT_H

#include "analysis/standing.h"
#include "notebook/project.h"

/* With its samples, or NULL. Of those that can be current (run_queries.h), it is the one for the
 * work tree (own_code.h). One too short for an interval yields to a longer run of the same thing.
 * `state` may be NULL. */
int current_run_load(Project *project, Arena *arena, const char *benchmark, const Run **current,
                     WorkTreeState *state, Error *error);
/* Whether the run tests an experiment that the user decided to keep. */
int run_was_kept(Notebook *notebook, const Run *run, bool *kept, Error *error);
/* The case that the user named. The error lists the others. */
int run_require_case(Project *project, const Run *run, const char *name, const Case **item,
                     Error *error);

#endif
