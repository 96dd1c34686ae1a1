#ifndef NOTEBOOK_SAVING_H
#define NOTEBOOK_SAVING_H

#include "notebook/project.h"

/* Writes benchmarks and their goals to benchbook.json: all that have a command, or those in
 * `names`, or if that is empty the usual one. `names` is left with those that were saved. */
int benchmarks_save(Project *project, bool all, StringList *names, Error *error);
/* Writes how long each case took into the entries that the file has: those in `names`, or if that
 * is empty all that have been measured. `names` is left with those that got times. */
int benchmarks_save_times(Project *project, StringList *names, Error *error);

#endif
