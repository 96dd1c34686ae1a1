/* What the notebook knows that a git remote has. It is local, and losing it only makes the next
 * push send more. A remote id of 0 stands for one that has nothing. */
#ifndef DB_SHARING_H
#define DB_SHARING_H

#include "base/map.h"
#include "db/transaction.h"
#include "db/value.h"

/* The types that are not those of records. Their state is "" once the remote has all of them. */
#define SHARED_BATCH "batch" /* a commit under refs/benchbook/ that was made or taken in here */
#define SHARED_PATCH                                                                               \
    "patch" /* by its snapshot; else the state has a line for each file that it lacks */
#define SHARED_COMMIT "commit"     /* else the state is SHARED_OWED */
#define SHARED_SNAPSHOT "snapshot" /* likewise; the item is SNAPSHOT.COMMIT */
#define SHARED_PULLED "pulled"     /* a snapshot or commit that a pull first told of */
#define SHARED_OWED "owed"

typedef struct {
    const char *type;
    Value item;
    const char *state; /* NULL for a record that may yet be taken back, and so is not noted */
    const char *uid;   /* of a record that has one */
    bool is_update;    /* the remote has the record as it was before */
} Shared;

typedef LIST(Shared) SharedList;

typedef struct {
    int64_t id;
    const char *tip;
} KnownRemote;

typedef LIST(KnownRemote) KnownRemoteList;

/* The last met comes first. */
int db_list_remotes(Notebook *notebook, Arena *arena, KnownRemoteList *remotes, Error *error);
/* Notes that the remote is at `tip` and has these things. A remote of 0 gets its id. */
int db_note_shared(Notebook *notebook, int64_t *remote, const char *tip, const SharedList *shared,
                   Error *error);
/* NULL if nothing is noted. */
int db_find_shared(Notebook *notebook, Arena *arena, int64_t remote, const char *type,
                   const char *item, const char **state, Error *error);
/* Those of a type whose state is not "". */
int db_list_partly_shared(Notebook *notebook, Arena *arena, int64_t remote, const char *type,
                          SharedList *shared, Error *error);
/* The records that the remote lacks, or has as they were before. A session that is still being
 * measured is left for later, unless another record refers to it. Call it within a transaction. */
int db_list_unshared(Notebook *notebook, Arena *arena, int64_t remote, SharedList *unshared,
                     Error *error);
/* The snapshots and commits that the runs from `first_run` on are the first to have measured. */
int db_list_new_code(Notebook *notebook, Arena *arena, int64_t first_run, StringList *snapshots,
                     Error *error);
/* Whether any remote has it as SHARED_PULLED; and if so its first run, or 0. */
int db_find_pulled(Notebook *notebook, const char *snapshot, bool *is_pulled, int64_t *run_id,
                   Error *error);

#endif
