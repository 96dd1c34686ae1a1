/* Putting a side's copy where its processes will see it, with the inputs that all sides share. */
#ifndef WORKSPACE_MOUNTING_H
#define WORKSPACE_MOUNTING_H

#include "workspace/workspace.h"

/* Settles Workspace.place for these sides. */
void mounting_choose_place(Workspace *workspace, const SideList *sides);
/* Makes the side's namespace anew, if it is to have one. */
int mounting_open(Workspace *workspace, Side *side, Error *error);
/* Once all are built: makes each input the very same file for all, and opens their namespaces. */
int mounting_share_inputs(Workspace *workspace, const SideList *sides, const StringList *differing,
                          Error *error);

#endif
