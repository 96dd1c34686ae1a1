/* Installed code, which is the same for every side whatever their snapshots say. */
#ifndef WORKSPACE_INSTALLED_H
#define WORKSPACE_INSTALLED_H

#include "workspace/side.h"

/* The reference, and a side that is compared with it. Both are in copies, and have been executed.
 */
typedef struct {
    const Side *sides[2];
    StringList differing; /* the files in which their snapshots differ */
} SidePair;

/* Adds `installed-copy` when the command loads a changed file from elsewhere, and
 * `shared-dependencies` when the sides ask for different packages and get the same. */
void installed_check(Arena *arena, const SidePair *pair, WarningList *warnings);

#endif
