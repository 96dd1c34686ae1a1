/* What one set of values looks like. No value may be NaN; what cannot be known is NaN. */
#ifndef STATS_SUMMARY_H
#define STATS_SUMMARY_H

#include "base/list.h"
#include "stats/estimate.h"

typedef struct {
    double n;
    double median;
    double mean;
    double min;
    double max;
    double stddev; /* with n - 1 */
    double first_quartile;
    double third_quartile;
} Summary;

/* In place. */
void stats_sort(NumberList *values);

/* Sorts them, and gives their median. */
double stats_sort_for_median(NumberList *values);
double stats_sum(const NumberList *values);
double stats_mean(const NumberList *values);
double stats_stddev(const NumberList *values);

/* Where the typical value lies, from no more than another tool's summary of the values. `margin` is
 * half of that tool's own interval. The ends are NaN where it tells of no spread. */
Estimate stats_summary_interval(const Summary *summary, double margin);

/* The rest take sorted values. */
Summary stats_summary(const NumberList *sorted);
double stats_median(const NumberList *sorted);
/* Interpolates between neighbours, as R and NumPy do by default. `quantile` is from 0 to 1. */
double stats_quantile(const NumberList *sorted, double quantile);
/* The quantile with its 95% order-statistic interval. An end that so few values cannot bound is
 * NaN: the median needs 6 values, and the upper end of the 95th percentile 72. */
Estimate stats_quantile_interval(const NumberList *sorted, double quantile);
/* The same for the median, but with the range below 6 values. */
Estimate stats_median_interval(const NumberList *sorted);

#endif
