#ifndef WORKSPACE_PREPARATION_H
#define WORKSPACE_PREPARATION_H

#include "workspace/workspace.h"

/* Builds every side, or takes its build from the cache. The last one has today's inputs, hashed,
 * and the others get them. Sides in the work tree share its code and its one build. On failure,
 * `*failed` is the side at fault; the error says why it cannot be had, and its hint what to do. */
int sides_prepare(Workspace *workspace, const SideList *sides, Side **failed, Error *error);

#endif
