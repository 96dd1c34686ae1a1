/* Samples that are not yet committed, in a file beside the notebook. It exists only while their run
 * is being recorded, or after its process was killed. For db/ alone. */
#ifndef DB_UNSAVED_SAMPLES_H
#define DB_UNSAVED_SAMPLES_H

#include "db/transaction.h"
#include "model/run.h"

/* A descriptor for unsaved_add, or -1: the file is a second line of defence, and never an error. */
int unsaved_create(const Notebook *notebook, const Run *run);
/* Appends the case's newest sample. */
void unsaved_add(int fd, const Run *run, size_t case_index);
void unsaved_remove(const Notebook *notebook, int64_t run_id);
/* Removes the files of runs that were killed between their last commit and their clean-up. */
int unsaved_sweep(Notebook *notebook, Error *error);
/* Takes in the samples of every run whose recorder has died, and marks those runs interrupted. */
int unsaved_recover(Notebook *notebook, Error *error);

#endif
