/* The inside of a Notebook, for db/ alone.
 *
 * While the file is absent, empty or of an older version, reading goes to a stand-in: a private
 * database of the current version with the same contents. The first write turns to the file.
 *
 * Beside SQLite's locks, the file carries ours: one byte for having it open, and one for each run
 * being recorded. They belong to `fd`, so the kernel drops them when the process dies. Closing any
 * descriptor of the file would drop SQLite's locks, so `fd` outlives the connection. */
#ifndef DB_CONNECTION_H
#define DB_CONNECTION_H

#include "base/map.h"
#include "db/notebook.h"

#include <sqlite3.h>

/* Migration N takes a notebook from version N-1 to N. */
typedef struct {
    const char *const *scripts;
    int count;
} Migrations;

extern const Migrations notebook_migrations;

struct Notebook {
    Arena arena;
    const char *path;
    Migrations migrations;
    int patience_ms; /* how long to wait for another process's lock */
    int fd;          /* -1 while there is no file */
    bool made_file;
    bool made_folder;
    bool is_private; /* in memory, with no file behind it */
    IdList recording;

    sqlite3 *sqlite; /* NULL until it is needed */
    bool is_stand_in;
    bool is_migrating; /* in the open transaction */
    bool was_busy;     /* the last failure was another process's lock */
    int depth;         /* of transactions */
    Map statement_index;
    LIST(sqlite3_stmt *) statements;
};

/* Opens as db_open does, but leaves dead runs as they are. */
int notebook_open(const char *path, Migrations migrations, Notebook **notebook, Error *error);
/* An empty notebook that is never saved and does not enforce references. */
int notebook_open_private(Notebook **notebook, Error *error);
/* Sets `sqlite`, to the file or its stand-in. */
int notebook_connect(Notebook *notebook, Error *error);
void notebook_disconnect(Notebook *notebook);
/* Turns from a stand-in to the file, which it creates if need be. */
int notebook_connect_for_writing(Notebook *notebook, Error *error);
/* Within a write transaction: brings the file to the current version. */
int notebook_migrate(Notebook *notebook, Error *error);
/* Like db_begin, but gives up after a moment if another process holds the notebook. */
int notebook_begin_briefly(Notebook *notebook, Transaction *transaction, Error *error);
/* From now on, waits only a moment for any lock. */
void notebook_lose_patience(Notebook *notebook);
/* Describes SQLite's last failure. */
void notebook_set_error(Notebook *notebook, Error *error);
#define FAIL_SQLITE(notebook, error) (notebook_set_error((notebook), (error)), error_result())

/* Opens `fd`, unless there is no file and `create` is false. Refuses a file that is not ours. */
int notebook_file_open(Notebook *notebook, bool create, Error *error);
/* Also removes a file that this process made and nothing was ever committed to. */
void notebook_file_close(Notebook *notebook);
int notebook_refuse_foreign(const Notebook *notebook, Error *error);
void notebook_hold_run(Notebook *notebook, int64_t id);
void notebook_release_run(Notebook *notebook, int64_t id);
bool notebook_run_held_by_other(const Notebook *notebook, int64_t id);
bool notebook_run_is_live(const Notebook *notebook, int64_t id);

enum {
    APPLICATION_ID = 0x424E4348, /* "BNCH" */
};

/* A run's true status, in a query on `runs`. The query's own lock keeps the run from finishing
 * between the two looks. */
#define LIVE_STATUS "iif(status = 'running' AND NOT is_live(id), 'interrupted', status)"

#endif
