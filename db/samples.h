/* The samples and series of a stored run's cases, for db/ alone. A metric that is read off each
 * execution is a column of `samples`, a region lies in `region_samples`, and any other metric in
 * `counters`. Only wall time can have a tool's statistics, which are columns of `cases`. */
#ifndef DB_SAMPLES_H
#define DB_SAMPLES_H

#include "db/transaction.h"
#include "model/run.h"

typedef struct {
    int64_t run_id;
    int64_t case_index;
} CaseKey;

/* Within a transaction, stores what has been added since the last time. */
int samples_save(Notebook *notebook, const Run *run, Error *error);
/* With `only`, just that metric, and of each sample just the round and `failed`. */
int samples_load(Notebook *notebook, Arena *arena, CaseKey key, const char *only, Case *item,
                 Error *error);

#endif
