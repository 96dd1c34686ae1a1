/* Samples that are not yet committed, in a file beside the notebook: NOTEBOOK-r7.jots. It exists
 * only while that run is being recorded, or after its process was killed. For db/ alone. */
#ifndef DB_JOTS_H
#define DB_JOTS_H

#include "db/runs.h"

/* A descriptor for jots_add, or -1: jots are a second line of defence, and never an error. */
int jots_create(const Notebook *notebook, const Run *run);
/* Appends the case's newest sample. */
void jots_add(int fd, const Run *run, size_t case_index);
void jots_remove(const Notebook *notebook, int64_t run_id);
/* Removes those of runs that were killed between their last commit and their clean-up. */
int jots_sweep(Notebook *notebook, Error *error);
/* Takes in the jots of every run whose recorder has died, and marks those runs interrupted. */
int jots_recover(Notebook *notebook, Error *error);

#endif
