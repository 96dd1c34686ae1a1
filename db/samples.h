/* The samples and regions of a case, for db/ alone. Writing needs an open transaction. */
#ifndef DB_SAMPLES_H
#define DB_SAMPLES_H

#include "db/notebook.h"
#include "model/run.h"

/* Where a case lies in the notebook. */
typedef struct {
    int64_t run_id;
    int64_t case_index;
} CaseKey;

/* What the notebook lacks of the case: each sample and region sample past the last one it has. */
int samples_save(Notebook *notebook, CaseKey key, const Case *item, Error *error);
int samples_load(Notebook *notebook, Arena *arena, CaseKey key, Case *item, Error *error);

#endif
