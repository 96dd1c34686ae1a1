/* Taking in what others have pushed to a remote; docs/sharing.md has the rules. */
#ifndef NOTEBOOK_PULLING_H
#define NOTEBOOK_PULLING_H

#include "notebook/merging.h"

typedef struct {
    const char *remote;
    bool is_empty; /* nothing has been pushed there */
    bool is_merged;
    Merge merge;
    size_t refused; /* pushes that were left out whole */
} Pull;

/* `named` is a remote, a URL or a path, or NULL for the usual remote. It fails when a push is
 * refused, but has then merged the others. */
int notebook_pull(Project *project, const char *named, Pull *pull, Error *error);

#endif
