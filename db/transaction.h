/* Each function that writes to a notebook is atomic by itself; a Transaction joins several. */
#ifndef DB_TRANSACTION_H
#define DB_TRANSACTION_H

#include "base/error.h"
#include "base/list.h"

#include <stdbool.h>

typedef struct Notebook Notebook;

typedef struct {
    Notebook *notebook; /* NULL unless open */
} Transaction;

/* Transactions nest. One that leaves its scope uncommitted is rolled back. */
int db_begin(Notebook *notebook, Transaction *transaction, Error *error);
/* For adding to a run that is stored already. It migrates nothing, and gives up after a moment if
 * another process holds the notebook. */
int db_begin_briefly(Notebook *notebook, Transaction *transaction, Error *error);
int db_commit(Transaction *transaction, Error *error);
void db_rollback(Transaction *transaction);
/* Whether a write has failed for a cause that lies in the notebook, such as a full disk, and not in
 * what was written. */
bool db_has_failed(const Notebook *notebook);
#define SCOPED_TRANSACTION(name) CLEANUP(db_rollback) Transaction name = {0}

#endif
