/* The Hodges-Lehmann estimate of paired differences, with the Wilcoxon signed-rank interval. */
#ifndef STATS_PAIRED_H
#define STATS_PAIRED_H

#include "base/list.h"
#include "stats/estimate.h"

/* Sorts the differences, which must be finite. Takes near-linear time. */
Estimate paired_estimate(NumberList *differences, double alpha);
/* The fewest differences that have an interval at this level. */
size_t paired_fewest(double alpha);

#endif
