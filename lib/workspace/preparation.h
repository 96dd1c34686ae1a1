#ifndef WORKSPACE_PREPARATION_H
#define WORKSPACE_PREPARATION_H

#include "workspace/workspace.h"

/* Makes every side ready: all in the work tree, where they share its code and its one build, or
 * each in a copy. The last one has today's inputs, hashed, and the others get them. On failure,
 * `*failed` is the side at fault; the error says why it cannot be had, and its hint what to do. */
int sides_prepare(Workspace *workspace, const SideList *sides, Side **failed, Error *error);

#endif
