/* Saves a session while it is being measured. The caller owns it and its runs, and appends to their
 * cases' samples and series; no function here may be called while a sample is being timed.
 *
 * A live recorder holds a lock that the kernel drops when the process dies. That is how others
 * tell `running` from `interrupted`, and how they know that someone is measuring. */
#ifndef DB_RECORDER_H
#define DB_RECORDER_H

#include "db/runs.h"
#include "model/session.h"

typedef struct Recorder Recorder;

/* The id of a run that another process is measuring now, or 0. */
int db_find_live_run(Notebook *notebook, int64_t *id, Error *error);

/* Stores the session and a run for each side, as `running` and with their cases, and sets the ids
 * and sides. The first run is the reference side. */
int db_recorder_start(Notebook *notebook, SessionRecord *session, const RunList *runs,
                      Recorder **recorder, Error *error);
/* Appends the newest sample of one case to a plain file, in microseconds and without SQLite, so
 * that it outlives kill -9 even if the next execution never ends. The next command to open the
 * notebook takes such samples in. */
void db_recorder_keep_sample(Recorder *recorder, size_t side, size_t case_index);
/* Commits the samples and values added since the last save. After a failure it can be called
 * again. It does not wait long for another writer: then it succeeds and leaves them for later. */
int db_recorder_save(Recorder *recorder, Error *error);
/* Saves the rest, with each run's status, failure, finished_at, alpha, warnings, toolchain and
 * files_read, and each case's output state and hash. */
int db_recorder_finish(Recorder *recorder, Error *error);
/* Removes the session again. Only for runs that never got a sample. */
int db_recorder_abandon(Recorder *recorder, Error *error);
void db_recorder_close(Recorder **recorder);

#endif
