/* A region's figures over the successful executions of its case. */
#ifndef ANALYSIS_REGION_TIMES_H
#define ANALYSIS_REGION_TIMES_H

#include "analysis/comparison.h"

/* Medians. An execution that never entered the region counts as 0. A loop has only a time. */
typedef struct {
    double ns;
    double calls;
    double share;     /* of the wall time; above 1 where threads or processes ran side by side */
    double most_gain; /* the speedup of the whole, if the region took no time */
} RegionTimes;

typedef struct {
    const char *case_name;
    const Series *before; /* NULL when it is new */
    const Series *after;  /* NULL when it is gone */
    RegionTimes before_times;
    RegionTimes after_times;
    Estimate speedup; /* over the executions that entered it */
    Verdict verdict;  /* VERDICT_NONE without an interval */
} RegionChange;

typedef LIST(RegionChange) RegionChangeList;

/* All NaN for a NULL region. */
RegionTimes region_times(const Case *item, const Series *region);
/* The regions of each counted case, judged as the cases are; those that are gone come last. */
RegionChangeList regions_compare(Arena *arena, const Comparison *comparison);

#endif
