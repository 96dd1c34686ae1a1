#include "db/notebook.h"

#include "base/quantity.h"
#include "base/text.h"
#include "db/jots.h"
#include "db/statement.h"

#include <stdlib.h>

enum {
    USUAL_PATIENCE_MS = 30 * 1000,
    LONGEST_PATIENCE_MS = 24 * 60 * 60 * 1000,
    BRIEF_PATIENCE_MS = 100,
};

static Notebook *notebook_new(const char *path, Migrations migrations) {
    Notebook *notebook = memory_resize(NULL, sizeof *notebook);
    *notebook = (Notebook){.migrations = migrations, .patience_ms = USUAL_PATIENCE_MS, .fd = -1};
    notebook->path = text_copy(&notebook->arena, path);
    return notebook;
}

static int read_patience(Notebook *notebook, Error *error) {
    const char *text = getenv("BENCHBOOK_LOCK_WAIT");
    if (!text_is_empty(text)) {
        double ns = 0;
        TRY(quantity_parse_duration("BENCHBOOK_LOCK_WAIT", text, &ns, error));
        notebook->patience_ms = (int)fmin(ceil(ns / 1e6), LONGEST_PATIENCE_MS);
    }
    return 0;
}

int notebook_open(const char *path, Migrations migrations, Notebook **notebook, Error *error) {
    *notebook = notebook_new(path, migrations);
    if (read_patience(*notebook, error) < 0 || notebook_file_open(*notebook, false, error) < 0 ||
        ((*notebook)->fd >= 0 && notebook_connect(*notebook, error) < 0)) {
        db_close(notebook);
        return -1;
    }
    return 0;
}

int notebook_open_private(Notebook **notebook, Error *error) {
    *notebook = notebook_new("in memory", notebook_migrations);
    (*notebook)->is_private = true;
    TRY(notebook_connect(*notebook, error));
    /* This keeps it off the disk, which may be full. */
    return sql_script(*notebook, "PRAGMA cache_spill = OFF; PRAGMA temp_store = MEMORY", error);
}

int db_open(const char *path, Notebook **notebook, Error *error) {
    TRY(notebook_open(path, notebook_migrations, notebook, error));
    if (db_exists(*notebook)) {
        Error ignored; /* a notebook that cannot be written now still reads correctly */
        jots_recover(*notebook, &ignored);
    }
    return 0;
}

void db_close(Notebook **notebook) {
    if (*notebook) {
        notebook_disconnect(*notebook);
        notebook_file_close(*notebook);
        arena_release(&(*notebook)->arena);
        free(*notebook);
        *notebook = NULL;
    }
}

const char *db_path(const Notebook *notebook) {
    return notebook->path;
}

bool db_exists(const Notebook *notebook) {
    return notebook->fd >= 0;
}

int db_check_integrity(Notebook *notebook, Arena *arena, StringList *problems, Error *error) {
    return sql_texts(notebook, arena,
                     "SELECT * FROM pragma_integrity_check(20) WHERE integrity_check <> 'ok' "
                     "UNION ALL SELECT count(*) || ' row(s) of ' || \"table\" || "
                     "' refer to missing ' || parent FROM pragma_foreign_key_check "
                     "GROUP BY \"table\", parent",
                     NO_VALUES, problems, error);
}

static int begin(Notebook *notebook, Transaction *transaction, int patience_ms, Error *error) {
    if (notebook->depth > 0) {
        if (sqlite3_get_autocommit(notebook->sqlite)) {
            return FAIL(error, ERROR_SYSTEM, "an earlier write to %s failed", notebook->path);
        }
        TRY(sql_run(notebook, "SAVEPOINT nested", NO_VALUES, error));
    } else {
        TRY(notebook_connect_for_writing(notebook, error));
        sqlite3_busy_timeout(notebook->sqlite, patience_ms);
        /* A deferred transaction that later writes would fail without waiting. */
        if (sql_script(notebook, "BEGIN IMMEDIATE", error) < 0) {
            notebook_disconnect(notebook);
            return -1;
        }
    }
    transaction->notebook = notebook;
    if (++notebook->depth == 1 && notebook_migrate(notebook, error) < 0) {
        db_rollback(transaction);
        return -1;
    }
    return 0;
}

int db_begin(Notebook *notebook, Transaction *transaction, Error *error) {
    return begin(notebook, transaction, notebook->patience_ms, error);
}

int notebook_begin_briefly(Notebook *notebook, Transaction *transaction, Error *error) {
    return begin(notebook, transaction, BRIEF_PATIENCE_MS, error);
}

void notebook_lose_patience(Notebook *notebook) {
    notebook->patience_ms = BRIEF_PATIENCE_MS;
    if (notebook->sqlite) {
        sqlite3_busy_timeout(notebook->sqlite, BRIEF_PATIENCE_MS);
    }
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
    if (sql_run(notebook, notebook->depth > 1 ? "RELEASE nested" : "COMMIT", NO_VALUES, error) <
        0) {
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
