/* A notebook's connection to SQLite, for db/ alone.
 *
 * Until a file of the current version exists, reading goes to a stand-in: an empty database if the
 * file is absent or empty, and the views of schema/older/ if it is older. The first write turns to
 * the file itself. */
#ifndef DB_CONNECTION_H
#define DB_CONNECTION_H

#include "db/notebook_file.h"

enum {
    BRIEF_PATIENCE_MS = 100
};

/* Opens as db_open does, but leaves dead runs as they are. */
int notebook_open(const char *path, Notebook **notebook, Error *error);
/* An empty notebook that is never saved and does not enforce references. */
int notebook_open_private(Notebook **notebook, Error *error);
void notebook_close(Notebook **notebook);
/* Sets `sqlite`, to the file or its stand-in. */
int notebook_connect(Notebook *notebook, Error *error);
void notebook_disconnect(Notebook *notebook);
/* Turns from a stand-in to the file, which it creates if need be. */
int notebook_connect_for_writing(Notebook *notebook, Error *error);
/* Within a write transaction: brings the file to the current version. */
int notebook_migrate(Notebook *notebook, Error *error);
/* Runs statements that have no parameters. It must be connected. */
int notebook_execute(Notebook *notebook, const char *sql, Error *error);
/* From now on, waits only a moment for any lock. */
void notebook_lose_patience(Notebook *notebook);
/* Describes SQLite's last failure. */
void notebook_set_error(Notebook *notebook, Error *error);
#define FAIL_SQLITE(notebook, error) (notebook_set_error((notebook), (error)), error_result())

#endif
