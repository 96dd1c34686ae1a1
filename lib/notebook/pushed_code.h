/* Which commits and snapshots go with a push. A commit takes its history along, so it goes only
 * when each commit of that history which the remote lacks may leave. What stays is owed, and each
 * later push judges it again. */
#ifndef NOTEBOOK_PUSHED_CODE_H
#define NOTEBOOK_PUSHED_CODE_H

#include "notebook/outgoing.h"
#include "notebook/remotes.h"
#include "vcs/shared_code.h"

typedef struct {
    const char *type; /* SHARED_COMMIT or SHARED_SNAPSHOT */
    const char *name;
    bool is_new; /* not owed from an earlier push */
    bool goes;
} WantedCode;

/* Set the first two members, and leave the rest zero. */
typedef struct {
    Sharing *sharing;
    Outgoing *outgoing;

    LIST(WantedCode) wanted;
    Map names;           /* of those, as a set */
    StringList held;     /* new commits that stay, in short */
    const char *warning; /* its code, */
    const char *reason;  /* and why the first of them stays */
} PushedCode;

/* `commit` may be NULL. */
int pushed_code_want_commit(PushedCode *code, const char *commit, Error *error);
/* For a snapshot whose own files may all leave. */
int pushed_code_want_snapshot(PushedCode *code, const char *snapshot, const char *commit,
                              Error *error);
/* `*new_commits` counts those that the remote will gain. */
int pushed_code_prepare(PushedCode *code, Addition *addition, size_t *new_commits, Error *error);
void pushed_code_warn(const PushedCode *code);
/* Adds what is to be noted of it. */
void pushed_code_list(const PushedCode *code, bool has_arrived, SharedList *shared);

#endif
