/* Figures over several cases. Unknown ones are NaN. */
#ifndef ANALYSIS_MEANS_H
#define ANALYSIS_MEANS_H

#include "analysis/comparison.h"

/* Of the speedups of the cases that count. */
typedef struct {
    double geometric;
    double harmonic;
    double total_time; /* of running each case once */
} Means;

Means comparison_means(const Comparison *comparison);

typedef struct {
    const char *name;
    const char *unit;
    double work;
    double ns;
} Throughput;

typedef LIST(Throughput) ThroughputList;

/* Both give the cases whose work is known, and return how many. If these are several and of one
 * unit, two nameless rows follow: their total, then a second at the harmonic mean of the rates. */
size_t run_throughput(Arena *arena, const Run *run, ThroughputList *rows);
size_t comparison_throughput(Arena *arena, const Comparison *comparison, ThroughputList sides[2]);
double throughput_rate(const Throughput *item);

#endif
