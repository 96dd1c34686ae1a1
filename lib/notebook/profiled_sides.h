/* Which two states of the code `profile` compares. */
#ifndef NOTEBOOK_PROFILED_SIDES_H
#define NOTEBOOK_PROFILED_SIDES_H

#include "notebook/profiles.h"

ProfiledSide profiled_run(Arena *arena, const Run *run);
/* With the benchmark's present definition, and its latest run of that code if there is one. */
int profiled_work_tree(Project *project, const char *benchmark, ProfiledSide *side, Error *error);
/* What the REF of --against names. */
int profiled_ref(Project *project, const char *benchmark, const char *ref, ProfiledSide *side,
                 Error *error);
/* The two runs that give its outcome; until there are any, its "before" and the work tree. */
int profiled_experiment(Project *project, int64_t id, ProfiledSide *before, ProfiledSide *after,
                        Error *error);
/* Gives the sides their stored profiles: of the instrument `with`, or for NULL of the kind that was
 * taken last; of the case `only`, or of all. `before` may be NULL, and gets none unless it has a
 * partner for some; then `after` gets only those. */
int profiled_load(Project *project, const char *with, const char *only, ProfiledSide *before,
                  ProfiledSide *after, Error *error);

#endif
