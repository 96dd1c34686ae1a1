/* The samples and regions of a stored run's cases, for db/ alone. */
#ifndef DB_SAMPLES_H
#define DB_SAMPLES_H

#include "db/notebook.h"
#include "db/runs.h"
#include "model/run.h"

/* Within a transaction, stores those whose rounds lie past the last that the notebook has. */
int samples_save(Notebook *notebook, const Run *run, Error *error);
/* The run's cases must have been loaded, with the notebook held still since. */
int samples_load(Notebook *notebook, Arena *arena, RunDetail detail, Run *run, Error *error);

#endif
