/* Two sets of values that were measured apart. Both must be sorted. */
#ifndef STATS_UNPAIRED_H
#define STATS_UNPAIRED_H

#include "base/list.h"
#include "stats/estimate.h"

enum {
    UNPAIRED_FEWEST = 4 /* on each side; with fewer there is a ratio, but no interval and no p */
};

/* The difference of the medians, with an interval from that of each median. */
Estimate unpaired_difference(const NumberList *before, const NumberList *after);
/* The ratio of the medians, with an interval from that of each median. */
Estimate unpaired_ratio(const NumberList *before, const NumberList *after);
/* Mann-Whitney's two-sided p: exact, ties included, up to 25 values a side. */
double unpaired_p(const NumberList *before, const NumberList *after);

#endif
