/* Sides must be apart from the work tree and from each other. Where the traces show that they are
 * not, these fail with ERROR_USAGE, the path at fault and the remedy. */
#ifndef WORKSPACE_SEPARATION_H
#define WORKSPACE_SEPARATION_H

#include "workspace/workspace.h"

/* After a build in a copy, or with a kept one. */
int separation_check_build(Workspace *workspace, const Side *side, Error *error);
/* After the first executions. */
int separation_check_executions(Workspace *workspace, const SideList *sides, Error *error);
/* When a side is done with: dates back the code that its build left outside, so that the next build
 * of the work tree renews it. */
void separation_leave(const Workspace *workspace, const Side *side);

#endif
