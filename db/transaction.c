#include "db/transaction.h"

#include "db/connection.h"

static int begin(Notebook *notebook, Transaction *transaction, int patience_ms, Error *error) {
    if (notebook->depth == 0) {
        sqlite3_busy_timeout(notebook->sqlite, patience_ms);
        /* A deferred transaction that later writes would fail without waiting. */
        if (notebook_execute(notebook, "BEGIN IMMEDIATE", error) < 0) {
            notebook_disconnect(notebook);
            return -1;
        }
    } else if (sqlite3_get_autocommit(notebook->sqlite)) {
        return FAIL(error, ERROR_SYSTEM, "an earlier write to %s failed", notebook->path);
    } else {
        TRY(notebook_execute(notebook, "SAVEPOINT nested", error));
    }
    transaction->notebook = notebook;
    notebook->depth++;
    return 0;
}

int db_begin(Notebook *notebook, Transaction *transaction, Error *error) {
    if (notebook->depth == 0) {
        TRY(notebook_connect_for_writing(notebook, error));
    }
    TRY(begin(notebook, transaction, notebook->patience_ms, error));
    if (notebook->depth == 1 && notebook_migrate(notebook, error) < 0) {
        db_rollback(transaction);
        return -1;
    }
    return 0;
}

int db_begin_briefly(Notebook *notebook, Transaction *transaction, Error *error) {
    if (!notebook->sqlite) {
        TRY(notebook_connect_for_writing(notebook, error));
    }
    return begin(notebook, transaction, BRIEF_PATIENCE_MS, error);
}

static void end(Transaction *transaction) {
    Notebook *notebook = transaction->notebook;
    transaction->notebook = NULL;
    if (--notebook->depth == 0) {
        notebook->is_migrating = false;
        sqlite3_busy_timeout(notebook->sqlite, notebook->patience_ms);
    }
}

int db_commit(Transaction *transaction, Error *error) {
    Notebook *notebook = transaction->notebook;
    if (notebook_execute(notebook, notebook->depth > 1 ? "RELEASE nested" : "COMMIT", error) < 0) {
        db_rollback(transaction);
        return -1;
    }
    end(transaction);
    return 0;
}

void db_rollback(Transaction *transaction) {
    Notebook *notebook = transaction->notebook;
    if (!notebook) {
        return;
    }
    bool undoes_migration = notebook->depth == 1 && notebook->is_migrating;
    /* After some failures SQLite has rolled back already, and this does nothing. */
    sqlite3_exec(notebook->sqlite,
                 notebook->depth > 1 ? "ROLLBACK TO nested; RELEASE nested" : "ROLLBACK", NULL,
                 NULL, NULL);
    end(transaction);
    if (undoes_migration) {
        notebook_disconnect(notebook);
    }
}

bool db_has_failed(const Notebook *notebook) {
    return notebook->has_failed;
}
