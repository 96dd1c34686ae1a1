#ifndef WORKSPACE_CARRYING_H
#define WORKSPACE_CARRYING_H

#include "workspace/workspace.h"

/* Gives each side in a copy today's version of the paths that the last side's --carry names. */
int sides_carry(Workspace *workspace, const SideList *sides, Error *error);
/* Adds what the side's --carry would give to old code now. */
int carried_hash(Workspace *workspace, const Side *side, Hash *hash, Error *error);

#endif
