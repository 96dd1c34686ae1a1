/* What `push` and `pull` start from. */
#ifndef NOTEBOOK_REMOTES_H
#define NOTEBOOK_REMOTES_H

#include "notebook/project.h"
#include "vcs/remote.h"

typedef struct {
    Project *project;
    Remote remote;
    int64_t known_id; /* of what the notebook knows that it has, or 0 */
    bool has_code;    /* false in a shallow clone, where the code would bring all history along */
} Sharing;

/* Chooses the remote as remote_choose does, and fetches what is new there. It merges nothing. */
int sharing_start(Project *project, const char *named, bool to_push, Sharing *sharing,
                  Error *error);
/* What the notebook has noted of a thing's state there, or NULL. */
int sharing_find(const Sharing *sharing, const char *type, const char *item, const char **state,
                 Error *error);

#endif
