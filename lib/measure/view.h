/* The file system as a side's processes see it. A mounted copy is seen at the work tree's own path,
 * and any other where it lies. */
#ifndef MEASURE_VIEW_H
#define MEASURE_VIEW_H

#include "base/error.h"
#include "base/list.h"

#include <stdbool.h>

/* Descriptors that hold a mount namespace, and the user namespace that owns it. */
typedef struct {
    int mounts;
    int users; /* -1 when the mounts needed none */
} Namespace;

typedef struct {
    const char *root;           /* of the work tree */
    const char *copy;           /* NULL in the work tree itself */
    const Namespace *namespace; /* NULL unless the copy is mounted */
    const char *origin;         /* where a mounted side still sees the work tree, read-only */
    StringList shared;          /* from the root: the work tree's own, mounted over the copy */
} View;

/* Where the side sees its code. */
const char *view_top(const View *view);
/* Whether there is a copy, and it is seen at another path than the work tree's. */
bool view_is_moved(const View *view);
/* An absolute path of the side's, with links followed as they would be there. What is missing is
 * kept as it is written. `links`, if not NULL, gets each link on the way. */
const char *view_resolve(Arena *arena, const View *view, const char *path, StringList *links);
/* The same for one more name below a resolved folder. */
const char *view_resolve_in(Arena *arena, const View *view, const char *folder, const char *name,
                            StringList *links);
/* Where we find the file that the side sees at this resolved path. */
const char *view_locate(Arena *arena, const View *view, const char *path);
/* Likewise for any absolute path. */
const char *view_find(Arena *arena, const View *view, const char *path);
/* Opens an empty file that the side's processes can write to under `*path`. It outlasts neither
 * its descriptor nor the side. `view` may be NULL. */
int view_open_channel(Arena *arena, const View *view, const char *name, const char **path,
                      Error *error);

#endif
