/* The inside of a Notebook, and its file, for db/ alone.
 *
 * Beside SQLite's locks, the file carries ours: one byte for having it open, and one for each run
 * being recorded. They belong to `fd`, so the kernel drops them when the process dies. Closing any
 * descriptor of the file would drop SQLite's locks, so `fd` outlives the connection. */
#ifndef DB_NOTEBOOK_FILE_H
#define DB_NOTEBOOK_FILE_H

#include "base/error.h"
#include "base/list.h"
#include "base/map.h"

#include <sqlite3.h>

typedef struct Notebook {
    Arena arena;
    const char *path;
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
    bool has_failed;   /* see db_has_failed */
    int depth;         /* of transactions */
    Map statement_index;
    LIST(sqlite3_stmt *) statements;
} Notebook;

enum {
    APPLICATION_ID = 0x424E4348, /* "BNCH" */
};

/* Opens `fd`, unless there is no file and `create` is false. Refuses a file that is not ours. */
int notebook_file_open(Notebook *notebook, bool create, Error *error);
/* Also removes a file that this process made and nothing was ever committed to. */
void notebook_file_close(Notebook *notebook);
/* Whether its path no longer leads to the file that was opened. */
bool notebook_file_has_moved(const Notebook *notebook);
bool has_sqlite_header(const void *bytes, size_t length);
int notebook_refuse_foreign(const Notebook *notebook, Error *error);
void notebook_hold_run(Notebook *notebook, int64_t id);
void notebook_release_run(Notebook *notebook, int64_t id);
bool notebook_run_held_by_other(const Notebook *notebook, int64_t id);
bool notebook_run_is_live(const Notebook *notebook, int64_t id);

#endif
