/* Statistics of values that come one by one, without end, in bounded memory. */
#ifndef STATS_RUNNING_H
#define STATS_RUNNING_H

#include "base/list.h"

#define RUNNING_LARGEST 1e24 /* of a value, either way from zero */

enum {
    RUNNING_EXACT = 10000, /* up to this many values, quantiles are exact */
    RUNNING_OCTAVES = 140, /* from 2^-60 to 2^80 */
    RUNNING_CELLS = 1024,
};

typedef struct Bucket Bucket;

/* Zeroed, it is empty. */
typedef struct {
    uint64_t n;
    double mean;
    double squares;  /* of the distances from the mean */
    double smoothed; /* each value weighs a tenth, and all before it the rest */
    double min;
    double max;
    NumberList first;
    Bucket *octaves[2 * RUNNING_OCTAVES]; /* in rising order; NULL while empty */
    /* The sums of consecutive values: 2^cell_bits in each, and the rest in the last. */
    double cells[RUNNING_CELLS];
    unsigned cell_bits;
} Running;

void running_add(Arena *arena, Running *running, double value);
/* With n - 1. */
double running_variance(const Running *running);
/* As stats_quantile, up to RUNNING_EXACT values. With more, one of the values: within 0.4% of that
 * of the nearest rank, or 2^-59 if that is more. */
double running_quantile(Running *running, double quantile);
/* The means of `count` consecutive stretches of about equal length, or of each value if there are
 * fewer. `count` is at most RUNNING_CELLS / 2. */
NumberList running_stretches(Arena *arena, const Running *running, size_t count);

#endif
