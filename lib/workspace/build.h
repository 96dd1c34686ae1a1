/* Running a side's build: once in the work tree, and in a copy as little of it as is safe. */
#ifndef WORKSPACE_BUILD_H
#define WORKSPACE_BUILD_H

#include "workspace/workspace.h"

int build_in_work_tree(Workspace *workspace, Side *side, Error *error);

typedef struct {
    const Copy *todays; /* the copy in which today's code was built; NULL in that one, or if none */
    StringList differing; /* the files in which any side differs from today's code */
    bool builds_differ;   /* between two sides of today's code, so an extra may suit only one */
} BuildOrder;

/* Brings the side's copy up to date, and builds it. */
int build_in_copy(Workspace *workspace, Side *side, const BuildOrder *order, Error *error);

#endif
