/* What a build did to its copy, and how much of it a later session must do again. */
#ifndef WORKSPACE_PRODUCTS_H
#define WORKSPACE_PRODUCTS_H

#include "workspace/copy.h"
#include "workspace/trace.h"

typedef enum {
    NEED_NO_BUILD,
    NEED_INCREMENT,
    NEED_FULL_BUILD,
} BuildNeed;

/* Goes by what copy_look saw last. `environment` is from outside_environment. */
BuildNeed products_need(Copy *copy, uint64_t environment);
/* Looks at the copy after a build that began at `started`, and enters what it used and wrote.
 * Gives the number of files that it wrote there. */
size_t products_note(Copy *copy, const Trace *trace, double started);
/* Adds the leftovers, or with `all` every file that the build made. */
void products_add(Arena *arena, const BuildRecord *record, bool all, Map *paths);

#endif
