#ifndef ANALYSIS_DOMINATORS_H
#define ANALYSIS_DOMINATORS_H

#include "model/profile.h"

/* A call graph as a tree. Its root, numbered `count`, calls each function that nothing else calls,
 * and each that none of those leads to. */
typedef struct {
    size_t *parents; /* for each function, the nearest one through which all its calls pass */
    size_t *order;   /* the functions, each after its parent */
} Dominators;

Dominators dominators_find(Arena *arena, size_t count, const ProfileCall *calls, size_t call_count);

#endif
