#ifndef NOTEBOOK_SAVING_H
#define NOTEBOOK_SAVING_H

#include "notebook/project.h"

/* Writes benchmarks and their goals to benchbook.json: all that have a command, or those in
 * `names`, or if that is empty the usual one. `names` is left with those that were saved. */
int benchmarks_save(Project *project, bool all, StringList *names, Error *error);

#endif
