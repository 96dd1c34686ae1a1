/* Which run is of the code that the user has, or comes nearest to it. */
#ifndef NOTEBOOK_OWN_CODE_H
#define NOTEBOOK_OWN_CODE_H

#include "analysis/standing.h"
#include "notebook/project.h"

/* `*id` is the benchmark's latest run that could be its current one, and becomes the latest of the
 * work tree's code. Failing that, it is the one nearest to HEAD, so that a look at an old commit or
 * another branch does not count. */
int own_code_find_run(Project *project, const char *benchmark, int64_t *id, WorkTreeState *state,
                      Error *error);

#endif
