/* How two sides compare as they were built, beside their comparison over layouts. */
#ifndef ANALYSIS_AS_BUILT_H
#define ANALYSIS_AS_BUILT_H

#include "analysis/comparison.h"

typedef struct {
    size_t layouts;   /* that each side had; with 0, the comparison itself is of them as built */
    Estimate speedup; /* unknown if the session ended before those rounds */
    bool is_luck;     /* it is clearly not the speedup over layouts, and by enough to matter */
} AsBuilt;

AsBuilt as_built_of(const Comparison *comparison);

#endif
