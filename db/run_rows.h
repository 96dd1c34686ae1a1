/* Writing a run's rows within an open transaction, for db/ alone. */
#ifndef DB_RUN_ROWS_H
#define DB_RUN_ROWS_H

#include "db/runs.h"

/* Stores runs that were measured in the same rounds; the first is the others' control. */
int runs_insert_together(Notebook *notebook, const RunList *runs, Error *error);
/* Stores what is known only when measuring has ended. */
int run_save_ending(Notebook *notebook, const Run *run, Error *error);

#endif
