/* What the first executions show of sides in copies: whether they ran their own code, and whether
 * that code differs. */
#ifndef WORKSPACE_INSPECTION_H
#define WORKSPACE_INSPECTION_H

#include "workspace/workspace.h"

/* Fails when the sides are not the user's program. What only casts doubt becomes a warning on the
 * run of each side but the first. With `is_gate`, a change that the command never touches is no
 * news. */
int inspect_sides(Workspace *workspace, const SideList *sides, bool is_gate, Error *error);
/* After the first side's first execution. What it overwrote unread is a result, and the work tree's
 * old one must not stand in where another side fails to write its own. */
void remove_old_results(const SideList *sides);

#endif
