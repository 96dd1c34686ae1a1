#include "db/connection.h"

#include "base/buffer.h"
#include "base/format.h"
#include "base/text.h"
#include "db/statement.h"

#include <string.h>

static const char *const scripts[] = {
#include "migrations.inc"
};

const Migrations notebook_migrations = {scripts, (int)COUNT_OF(scripts)};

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
    return sql_script(notebook, "PRAGMA cell_size_check = ON", error);
}

/* "" is a temporary database. */
static int connect_to(Notebook *notebook, const char *path, Error *error) {
    SCOPED_ARENA(scratch);
    /* "./" keeps a name such as "file:x" or ":memory:" from meaning more. */
    const char *name = *path && *path != '/' ? text_printf(&scratch, "./%s", path) : path;
    notebook->is_stand_in = !*path;
    if (sqlite3_open_v2(name, &notebook->sqlite, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                        NULL) != SQLITE_OK) {
        return FAIL_SQLITE(notebook, error);
    }
    return configure(notebook, error);
}

static void forget_statements(Notebook *notebook) {
    EACH (statement, &notebook->statements) {
        sqlite3_finalize(*statement);
    }
    notebook->statements.count = 0;
    notebook->statement_index = (Map){0};
}

void notebook_disconnect(Notebook *notebook) {
    forget_statements(notebook);
    sqlite3_close(notebook->sqlite);
    notebook->sqlite = NULL;
}

/* 0 for an empty file. */
static int read_version(Notebook *notebook, int64_t *version, Error *error) {
    SCOPED_STATEMENT(hold);
    TRY(sql_hold_still(notebook, &hold, error));
    int64_t has_tables = 0;
    TRY(sql_integer(notebook, "SELECT 1 FROM sqlite_master", NO_VALUES, &has_tables, error));
    int64_t application = 0;
    TRY(sql_integer(notebook, "PRAGMA application_id", NO_VALUES, &application, error));
    TRY(sql_integer(notebook, "PRAGMA user_version", NO_VALUES, version, error));
    bool is_blank = application == 0 && *version == 0 && !has_tables;
    if (!is_blank && (application != APPLICATION_ID || *version < 1)) {
        return notebook_refuse_foreign(notebook, error);
    }
    if (*version > notebook->migrations.count) {
        error_set(error, ERROR_SYSTEM,
                  "the notebook %s is from a newer benchbook: it has version %lld, and this one "
                  "reads up to %d",
                  notebook->path, (long long)*version, notebook->migrations.count);
        return FAIL_HINT(error, "it was left as it is; upgrade benchbook");
    }
    return 0;
}

int notebook_migrate(Notebook *notebook, Error *error) {
    int64_t version = 0;
    TRY(read_version(notebook, &version, error));
    if (version == notebook->migrations.count) {
        return 0;
    }
    notebook->is_migrating = !notebook->is_stand_in;
    for (; version < notebook->migrations.count; version++) {
        TRY(sql_script(notebook, notebook->migrations.scripts[version], error));
    }
    SCOPED_BUFFER(stamp);
    buffer_printf(&stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID,
                  notebook->migrations.count);
    return sql_script(notebook, stamp.data, error);
}

static int copy_database(Notebook *notebook, sqlite3 *from, Error *error) {
    sqlite3_backup *backup = sqlite3_backup_init(notebook->sqlite, "main", from, "main");
    int code = backup ? sqlite3_backup_step(backup, -1) : SQLITE_NOMEM;
    sqlite3_backup_finish(backup);
    if (code != SQLITE_DONE) {
        return FAIL(error, ERROR_SYSTEM, "cannot read the older notebook %s: %s", notebook->path,
                    sqlite3_errstr(code));
    }
    return 0;
}

static int connect_for_reading(Notebook *notebook, Error *error) {
    int64_t version = 0;
    if (notebook->fd >= 0) {
        TRY(connect_to(notebook, notebook->path, error));
        TRY(read_version(notebook, &version, error));
        if (version == notebook->migrations.count) {
            return 0;
        }
    }
    forget_statements(notebook);
    sqlite3 *file = notebook->sqlite;
    int result = connect_to(notebook, "", error);
    if (result == 0 && version > 0) {
        result = copy_database(notebook, file, error);
    }
    sqlite3_close(file);
    TRY(result);
    TRY(sql_script(notebook, "BEGIN", error));
    TRY(notebook_migrate(notebook, error));
    return sql_script(notebook, "COMMIT", error);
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
