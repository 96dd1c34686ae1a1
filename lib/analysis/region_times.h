/* A region's figures over the successful executions of its case. */
#ifndef ANALYSIS_REGION_TIMES_H
#define ANALYSIS_REGION_TIMES_H

#include "model/region.h"

/* Medians. An execution that never entered the region counts as 0. A loop has only a time. */
typedef struct {
    double ns;
    double calls;
    double share; /* of the wall time; above 1 where threads or processes ran side by side */
} RegionTimes;

RegionTimes region_times(const Case *item, const Region *region);
/* Gives `as_case` the region's times as its samples, so that it can be compared like any case. */
void region_as_case(Arena *arena, const Case *item, const Region *region, Case *as_case);

#endif
