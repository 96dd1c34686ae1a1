/* A private mount namespace in which a side's copy lies over the work tree. Nobody else sees its
 * mounts, and they end with the last descriptor or process that holds it. */
#ifndef WORKSPACE_NAMESPACE_H
#define WORKSPACE_NAMESPACE_H

#include "base/error.h"
#include "measure/view.h"

/* Mounts what `view` describes; its `namespace` is not read. The folders in `passages`, from the
 * root, stay the work tree's own and can be written. Every place to mount on must exist. */
int namespace_open(const View *view, const StringList *passages, Namespace *namespace,
                   Error *error);
void namespace_close(Namespace *namespace);
/* Tries a mount. A failure says why it is forbidden, and its hint how to allow it. `needs_users`
 * says whether it took a user namespace, in which no program can gain privileges. */
int namespace_try(bool *needs_users, Error *error);

#endif
