/* Puts other layouts of a side's own programs and shared libraries in their places in its copy, and
 * the ones that were built back again. Should that never happen, as after kill -9, their stamps no
 * longer match the copy's record, and the next session builds in full. */
#ifndef WORKSPACE_LAYOUTS_H
#define WORKSPACE_LAYOUTS_H

#include "workspace/relinking.h"
#include "workspace/workspace.h"

typedef struct {
    Relinker relinker;
    LIST(KeptFile *) names; /* the product, and its hard links */
    const char *as_built;   /* where that is kept meanwhile */
    ListedFile built;
    uint64_t placed; /* the version of the layout that is in its place; 0 for none */
} LaidOut;

typedef struct {
    Side *side;
    Launcher *launcher;
    LIST(LaidOut) products;
    int32_t linked; /* the highest layout so far */
} SideLayouts;

/* After the side's warm-up, which shows what the command runs. A failure says why the side has only
 * one layout. Close it even then. */
int side_layouts_open(Workspace *workspace, Side *side, uint64_t seed, SideLayouts *layouts,
                      Error *error);
/* Layouts are taken in rising order from 1, and then perhaps LAYOUT_AS_BUILT. */
int side_layouts_use(SideLayouts *layouts, int32_t layout, Error *error);
/* Fails if the layout is no longer in its place. */
int side_layouts_check(const SideLayouts *layouts, Error *error);
void side_layouts_close(SideLayouts *layouts);

#endif
