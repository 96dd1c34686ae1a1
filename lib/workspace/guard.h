/* The two sides of a control must never run the same code unnoticed. A Guard watches a build, or
 * the first executions, for the ways in which that happens: reading code from the user's own tree,
 * building into one place outside it, or never touching what differs. A zeroed Guard is idle. */
#ifndef WORKSPACE_GUARD_H
#define WORKSPACE_GUARD_H

#include "workspace/watch.h"
#include "workspace/workspace.h"

typedef struct {
    Workspace *workspace;
    const Placement *placement;
    Watch home; /* on the user's tree */
    Watch copy; /* on the placement's copy */

    StringList outside; /* of a build: what the command names beyond the user's tree */
    NumberList changed_at;

    const Side *after; /* of an execution */
    bool same_command;

} Guard;

void guard_watch_build(Guard *guard, Workspace *workspace, const Placement *placement);
int guard_check_build(Guard *guard, Error *error);
/* What is only suspicious becomes a warning on the run of `after`. */
void guard_watch_execution(Guard *guard, Workspace *workspace, const Side *before,
                           const Side *after);
int guard_check_execution(Guard *guard, Error *error);
void guard_stop(Guard *guard);

#endif
