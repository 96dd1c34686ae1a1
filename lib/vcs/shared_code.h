/* Code on its way through a remote. A batch of code has the commits that were measured as its
 * further parents. Its tree holds each snapshot's tree, named SNAPSHOT.COMMIT, from which the
 * receiver makes the very same snapshot again. The snapshots themselves would cost every push a
 * walk of all history, back to their fixed date. */
#ifndef VCS_SHARED_CODE_H
#define VCS_SHARED_CODE_H

#include "vcs/batches.h"

/* A commit that the remote lacks. */
typedef struct {
    const char *id;
    StringList parents; /* none at the start of history, or where a shallow clone ends */
    const char *message;
    bool is_snapshot;
} UnpushedCommit;

typedef struct {
    StringList present; /* of the commits that were asked about, those that the repository has */
    bool is_unrelated;  /* the remote has no commit that is known here, so none are listed */
    LIST(UnpushedCommit) commits; /* parents first */
} Unpushed;

/* What would go to the remote along with these commits. */
int remote_find_unpushed(const Remote *remote, Arena *arena, const StringList *commits,
                         Unpushed *unpushed, Error *error);

/* The name by which a snapshot travels, and the commit in such a name. */
const char *snapshot_name(Arena *arena, const char *snapshot, const char *commit);
const char *snapshot_name_commit(const char *name);

/* An addition of these commits, with their history, and of the snapshots so named. */
int batch_of_code(Repo *repo, Arena *arena, const StringList *commits, const StringList *snapshots,
                  Addition *addition, Error *error);
/* Makes and keeps the snapshots that the batches' entries stand for. */
int batches_restore_snapshots(Repo *repo, const BatchList *batches, Error *error);

#endif
