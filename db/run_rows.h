/* How a run and its session lie in their tables, for db/ alone. Writing needs a transaction. */
#ifndef DB_RUN_ROWS_H
#define DB_RUN_ROWS_H

#include "db/transaction.h"
#include "db/value.h"
#include "model/run.h"
#include "model/session.h"

/* A run's true status, in a query on `runs`. The query's own lock keeps the run from finishing
 * between the two looks. */
#define LIVE_STATUS "iif(status = 'running' AND NOT is_live(id), 'interrupted', status)"

/* The id of the run on the reference side of `run`'s session; NULL for that run itself. It is
 * stored just before the others, so the search is short even in version 1, which has no index. */
#define REFERENCE_OF(run)                                                                          \
    "iif(" run ".side = 0, NULL, (SELECT id FROM runs WHERE id < " run ".id "                      \
    "AND session_id = " run ".session_id AND side = 0 ORDER BY id DESC))"

/* Whether `run` was measured for a history. */
#define OF_HISTORY(run)                                                                            \
    "(" run ".historic AND EXISTS (SELECT 1 FROM sessions WHERE sessions.id = " run                \
    ".session_id AND kind = 'history'))"
/* Likewise, whether its session repeats an experiment. */
#define OF_REPLICATION(run)                                                                        \
    "EXISTS (SELECT 1 FROM sessions WHERE sessions.id = " run                                      \
    ".session_id AND replicates_id NOT NULL)"

/* Stores a session with a run for each side, and sets the ids and sides. */
int session_rows_insert(Notebook *notebook, SessionRecord *session, const RunList *runs,
                        Error *error);
/* `tail` is the SQL that follows the table's name. */
int session_rows_load(Notebook *notebook, Arena *arena, const char *tail, ValueList values,
                      SessionRecordList *found, Error *error);
int run_rows_insert(Notebook *notebook, Run *run, Error *error);
/* Stores what may be known only when measuring has ended. */
int run_rows_save_ending(Notebook *notebook, const Run *run, Error *error);
/* `only` is as for samples_load. */
int run_rows_load(Notebook *notebook, Arena *arena, int64_t id, bool with_samples, const char *only,
                  Run **run, Error *error);

#endif
