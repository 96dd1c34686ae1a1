#ifndef WORKSPACE_PREPARATION_H
#define WORKSPACE_PREPARATION_H

#include "workspace/workspace.h"

/* A side that does not build or run, while the others go on. */
typedef struct {
    Side *side; /* released */
    Error why;
} BrokenSide;

typedef LIST(BrokenSide) BrokenSideList;

/* Makes every side ready: all in the work tree, where they share its code and its one build, or
 * each in a copy. The last one has today's inputs, hashed, and the others get them. On failure,
 * `*failed` is the side at fault; the error says why it cannot be had, and its hint what to do.
 *
 * With `broken`, a side in a copy whose own build fails, or makes no program, moves there from
 * `sides`. That is a failure only when no side is left. */
int sides_prepare(Workspace *workspace, SideList *sides, BrokenSideList *broken, Side **failed,
                  Error *error);
/* Whether the latest failure is this side's own, so that others may do without it. */
bool side_is_at_fault(const Workspace *workspace, const Side *side);

#endif
