/* Cases that differ in one size and in nothing else, and how their time grows with it. */
#ifndef ANALYSIS_SCANS_H
#define ANALYSIS_SCANS_H

#include "model/run.h"
#include "stats/growth.h"

typedef struct {
    const char *parameter; /* NULL for the size of the input */
    const char *fixed;     /* what they share; "" when they are all the cases */
    GrowthPointList points;
    Growth growth;
    /* Sizes of inputs whose names differ in more than a number, which may be of unlike kinds. */
    bool may_be_unrelated;
} SizeScan;

typedef LIST(SizeScan) SizeScanList;

/* Those of a run, with its samples, that cover enough sizes. */
SizeScanList scans_fit(Arena *arena, const Run *run);
StringList plausible_orders(Arena *arena, const Growth *growth);
/* Not with three rivals or an unbounded exponent, where the nearest is a matter of luck. */
bool has_nearest_order(const Growth *growth);

#endif
