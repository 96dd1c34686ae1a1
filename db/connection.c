#include "db/connection.h"

#include "base/buffer.h"
#include "base/format.h"
#include "base/quantity.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The Nth takes a notebook from version N-1 to N. */
static const char *const migrations[] = {
#include "migrations.inc"
};

/* The Nth makes version N read as the current one. */
static const char *const older_versions[] = {
#include "older_versions.inc"
};

enum {
    CURRENT_VERSION = COUNT_OF(migrations),
    USUAL_PATIENCE_MS = 30 * 1000,
    LONGEST_PATIENCE_MS = 24 * 60 * 60 * 1000,
};

_Static_assert(COUNT_OF(older_versions) == CURRENT_VERSION - 1, "schema/older/ lacks a version");

static void set_file_error(Notebook *notebook, int code, Error *error) {
    int cause = code == SQLITE_CANTOPEN ? sqlite3_system_errno(notebook->sqlite) : 0;
    if (code == SQLITE_IOERR) {
        sqlite3_file_control(notebook->sqlite, "main", SQLITE_FCNTL_LAST_ERRNO, &cause);
    }
    error_set(error, ERROR_SYSTEM, "cannot use the notebook %s: %s", notebook->path,
              cause ? strerror(cause) : sqlite3_errmsg(notebook->sqlite));
    error_set_hint(error, "check the free space and the permissions of its folder, and try again");
}

void notebook_set_error(Notebook *notebook, Error *error) {
    int code = sqlite3_errcode(notebook->sqlite) & 0xff;
    const char *cause = sqlite3_errmsg(notebook->sqlite);
    notebook->was_busy = code == SQLITE_BUSY;
    notebook->has_failed |= code != SQLITE_CONSTRAINT && code != SQLITE_TOOBIG;
    if (notebook_file_has_moved(notebook)) {
        error_set(error, ERROR_SYSTEM, "the notebook %s was moved or deleted while in use",
                  notebook->path);
        error_set_hint(error, "if you renamed its folder, go on from the new one");
        return;
    }
    switch (code) {
    case SQLITE_BUSY:
        error_set(error, ERROR_SYSTEM, "the notebook %s stayed locked by another program for %s",
                  notebook->path, format_duration(notebook->patience_ms * 1e6).text);
        error_set_hint(error, "end its transaction, or wait longer with BENCHBOOK_LOCK_WAIT=5m");
        break;
    case SQLITE_READONLY:
        error_set(error, ERROR_SYSTEM, "the notebook %s or its folder is read-only",
                  notebook->path);
        error_set_hint(error, "make both writable, or work on a copy with --notebook FILE");
        break;
    case SQLITE_NOTADB:
    case SQLITE_CORRUPT:
    case SQLITE_ERROR: /* our statements are fixed, so a table or a column is missing */
        error_set(error, ERROR_SYSTEM, "the notebook %s is damaged: %s", notebook->path, cause);
        error_set_hint(error, "restore a backup, or salvage a copy with sqlite3's .recover");
        break;
    case SQLITE_CONSTRAINT:
    case SQLITE_TOOBIG:
        error_set(error, ERROR_SYSTEM, "the record is not valid: %s", cause);
        break;
    default:
        set_file_error(notebook, code, error);
    }
}

int notebook_execute(Notebook *notebook, const char *sql, Error *error) {
    if (sqlite3_exec(notebook->sqlite, sql, NULL, NULL, NULL) != SQLITE_OK) {
        return FAIL_SQLITE(notebook, error);
    }
    return 0;
}

static void is_live(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count;
    const Notebook *notebook = sqlite3_user_data(call);
    sqlite3_result_int(call, notebook_run_is_live(notebook, sqlite3_value_int64(arguments[0])));
}

/* The file may be someone else's, so nothing in it is allowed to run. */
static int configure(Notebook *notebook, Error *error) {
    static const int switched_off[] = {SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_ENABLE_VIEW,
                                       SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_DQS_DML,
                                       SQLITE_DBCONFIG_DQS_DDL};
    sqlite3 *sqlite = notebook->sqlite;
    for (size_t i = 0; i < COUNT_OF(switched_off); i++) {
        sqlite3_db_config(sqlite, switched_off[i], 0, NULL);
    }
    sqlite3_db_config(sqlite, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(sqlite, SQLITE_DBCONFIG_ENABLE_FKEY, !notebook->is_private, NULL);
    sqlite3_drop_modules(sqlite, NULL);
    sqlite3_busy_timeout(sqlite, notebook->patience_ms);
    sqlite3_create_function(sqlite, "is_live", 1, SQLITE_UTF8 | SQLITE_DIRECTONLY, notebook,
                            is_live, NULL, NULL);
    return notebook_execute(notebook, "PRAGMA cell_size_check = ON", error);
}

/* "" is an empty database in memory. */
static int connect_to(Notebook *notebook, const char *path, Error *error) {
    SCOPED_ARENA(scratch);
    /* "./" keeps a name such as "file:x" or ":memory:" from meaning more. */
    const char *name = *path == '/' ? path : text_printf(&scratch, "./%s", path);
    notebook->is_stand_in = false;
    if (sqlite3_open_v2(*path ? name : ":memory:", &notebook->sqlite,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK) {
        return FAIL_SQLITE(notebook, error);
    }
    return configure(notebook, error);
}

void notebook_disconnect(Notebook *notebook) {
    EACH (statement, &notebook->statements) {
        sqlite3_finalize(*statement);
    }
    notebook->statements.count = 0;
    notebook->statement_index = (Map){0};
    sqlite3_close(notebook->sqlite);
    notebook->sqlite = NULL;
}

/* 0 for an empty file. */
static int read_version(Notebook *notebook, int64_t *version, Error *error) {
    sqlite3_stmt *row = NULL;
    if (sqlite3_prepare_v2(notebook->sqlite,
                           "SELECT *, EXISTS (SELECT 1 FROM sqlite_master) "
                           "FROM pragma_application_id, pragma_user_version",
                           -1, &row, NULL) != SQLITE_OK ||
        sqlite3_step(row) != SQLITE_ROW) {
        notebook_set_error(notebook, error);
        sqlite3_finalize(row);
        return -1;
    }
    int64_t application = sqlite3_column_int64(row, 0);
    *version = sqlite3_column_int64(row, 1);
    bool is_blank = application == 0 && *version == 0 && !sqlite3_column_int(row, 2);
    sqlite3_finalize(row);
    if (!is_blank && (application != APPLICATION_ID || *version < 1)) {
        return notebook_refuse_foreign(notebook, error);
    }
    if (*version > CURRENT_VERSION) {
        error_set(error, ERROR_SYSTEM,
                  "the notebook %s is from a newer benchbook: it has version %lld, and this one "
                  "reads up to %d",
                  notebook->path, (long long)*version, CURRENT_VERSION);
        return FAIL_HINT(error, "it was left as it is; upgrade benchbook");
    }
    return 0;
}

int notebook_migrate(Notebook *notebook, Error *error) {
    int64_t version = 0;
    TRY(read_version(notebook, &version, error));
    if (version == CURRENT_VERSION) {
        return 0;
    }
    notebook->is_migrating = !notebook->is_stand_in;
    /* A row that was deleted by hand must not stop it. After a failure, the connection closes. */
    sqlite3_db_config(notebook->sqlite, SQLITE_DBCONFIG_ENABLE_FKEY, 0, NULL);
    for (; version < CURRENT_VERSION; version++) {
        TRY(notebook_execute(notebook, migrations[version], error));
    }
    sqlite3_db_config(notebook->sqlite, SQLITE_DBCONFIG_ENABLE_FKEY, !notebook->is_private, NULL);
    SCOPED_BUFFER(stamp);
    buffer_printf(&stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID,
                  CURRENT_VERSION);
    return notebook_execute(notebook, stamp.data, error);
}

static int connect_for_reading(Notebook *notebook, Error *error) {
    int64_t version = 0;
    if (notebook->fd >= 0) {
        TRY(connect_to(notebook, notebook->path, error));
        TRY(read_version(notebook, &version, error));
    }
    if (version == CURRENT_VERSION) {
        return 0;
    }
    if (version == 0) {
        notebook_disconnect(notebook);
        TRY(connect_to(notebook, "", error));
    }
    notebook->is_stand_in = true;
    /* This keeps it off the disk, which may be full. */
    TRY(notebook_execute(notebook, "PRAGMA temp_store = MEMORY; BEGIN", error));
    if (version == 0) {
        TRY(notebook_migrate(notebook, error));
    } else {
        TRY(notebook_execute(notebook, older_versions[version - 1], error));
    }
    return notebook_execute(notebook, "COMMIT", error);
}

int notebook_connect(Notebook *notebook, Error *error) {
    if (!notebook->sqlite && connect_for_reading(notebook, error) < 0) {
        notebook_disconnect(notebook);
        return -1;
    }
    return 0;
}

int notebook_connect_for_writing(Notebook *notebook, Error *error) {
    if (notebook->is_private || (notebook->sqlite && !notebook->is_stand_in)) {
        return 0;
    }
    notebook_disconnect(notebook);
    if (notebook_file_open(notebook, true, error) < 0 ||
        connect_to(notebook, notebook->path, error) < 0) {
        notebook_disconnect(notebook);
        return -1;
    }
    return 0;
}

void notebook_lose_patience(Notebook *notebook) {
    notebook->patience_ms = BRIEF_PATIENCE_MS;
    if (notebook->sqlite) {
        sqlite3_busy_timeout(notebook->sqlite, BRIEF_PATIENCE_MS);
    }
}

static Notebook *notebook_new(const char *path) {
    Notebook *notebook = memory_resize(NULL, sizeof *notebook);
    *notebook = (Notebook){.patience_ms = USUAL_PATIENCE_MS, .fd = -1};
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

int notebook_open(const char *path, Notebook **notebook, Error *error) {
    *notebook = notebook_new(path);
    if (read_patience(*notebook, error) < 0 || notebook_file_open(*notebook, false, error) < 0 ||
        ((*notebook)->fd >= 0 && notebook_connect(*notebook, error) < 0)) {
        notebook_close(notebook);
        return -1;
    }
    return 0;
}

int notebook_open_private(Notebook **notebook, Error *error) {
    *notebook = notebook_new("in memory");
    (*notebook)->is_private = true;
    return notebook_connect(*notebook, error);
}

void notebook_close(Notebook **notebook) {
    if (*notebook) {
        notebook_disconnect(*notebook);
        notebook_file_close(*notebook);
        arena_release(&(*notebook)->arena);
        free(*notebook);
        *notebook = NULL;
    }
}
