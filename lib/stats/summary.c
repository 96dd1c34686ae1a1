#include "stats/summary.h"

#include "stats/distributions.h"
#include "stats/means.h"

#include <stdlib.h>
#include <string.h>

enum {
    FEWEST_FOR_RADIX = 1000
};

static int compare_numbers(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Its bits, changed so that they compare as the numbers do. */
static uint64_t sort_key(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : bits | (uint64_t)1 << 63;
}

/* A byte at a time. Most bytes of a whole number are the same in all, and take no pass. */
static void radix_sort(NumberList *values) {
    SCOPED_ARENA(scratch);
    size_t count = values->count;
    double *from = values->items;
    double *to = NEW_ARRAY(&scratch, double, count);
    uint64_t varying = 0;
    EACH (value, values) {
        varying |= sort_key(*value) ^ sort_key(*from);
    }
    for (unsigned shift = 0; shift < 64; shift += 8) {
        if ((varying >> shift & 0xff) == 0) {
            continue;
        }
        size_t starts[257] = {0};
        for (size_t i = 0; i < count; i++) {
            starts[1 + (sort_key(from[i]) >> shift & 0xff)]++;
        }
        for (size_t i = 1; i < 256; i++) {
            starts[i] += starts[i - 1];
        }
        for (size_t i = 0; i < count; i++) {
            to[starts[sort_key(from[i]) >> shift & 0xff]++] = from[i];
        }
        double *sorted = to;
        to = from;
        from = sorted;
    }
    memmove(values->items, from, count * sizeof *from);
}

void stats_sort(NumberList *values) {
    if (values->count >= FEWEST_FOR_RADIX) {
        radix_sort(values);
    } else if (values->count > 1) {
        qsort(values->items, values->count, sizeof *values->items, compare_numbers);
    }
}

double stats_sum(const NumberList *values) {
    long double sum = 0;
    EACH (value, values) {
        sum += *value;
    }
    return (double)sum;
}

double stats_mean(const NumberList *values) {
    return mean_arithmetic(values->items, values->count);
}

double stats_stddev(const NumberList *values) {
    if (values->count < 2) {
        return NAN;
    }
    double mean = stats_mean(values);
    double squares = 0;
    EACH (value, values) {
        squares += (*value - mean) * (*value - mean);
    }
    return sqrt(squares / (double)(values->count - 1));
}

double stats_quantile(const NumberList *sorted, double quantile) {
    if (sorted->count == 0) {
        return NAN;
    }
    double position = quantile * (double)(sorted->count - 1);
    size_t below = (size_t)position;
    if (below + 1 >= sorted->count) {
        return *LIST_LAST(sorted);
    }
    const double *pair = &sorted->items[below];
    return pair[0] + (pair[1] - pair[0]) * (position - (double)below);
}

double stats_median(const NumberList *sorted) {
    return stats_quantile(sorted, 0.5);
}

double stats_sort_for_median(NumberList *values) {
    stats_sort(values);
    return stats_median(values);
}

Summary stats_summary(const NumberList *sorted) {
    return (Summary){.n = (double)sorted->count,
                     .median = stats_median(sorted),
                     .mean = stats_mean(sorted),
                     .min = stats_quantile(sorted, 0),
                     .max = stats_quantile(sorted, 1),
                     .stddev = stats_stddev(sorted),
                     .first_quartile = stats_quantile(sorted, 0.25),
                     .third_quartile = stats_quantile(sorted, 0.75)};
}

/* The highest rank, from 1, whose value lies above the quantile with a chance of at most α/2;
 * 0 when even the smallest value is likelier to. The count of values below is binomial. */
static size_t bounding_rank(size_t count, double quantile) {
    if (quantile <= 0 || quantile >= 1) {
        return quantile <= 0 ? 0 : count;
    }
    double n = (double)count;
    /* What lies further below the mean than this has no weight that a double could hold. */
    double negligible = 10 * sqrt(n * quantile * (1 - quantile)) + 20;
    size_t rank = (size_t)fmax(0, n * quantile - negligible);
    double first = (double)rank;
    double term = exp(lgamma(n + 1) - lgamma(first + 1) - lgamma(n - first + 1) +
                      first * log(quantile) + (n - first) * log1p(-quantile));
    double mass = term;
    while (rank < count && mass <= STATS_ALPHA / 2) {
        rank++;
        term *= (n - (double)rank + 1) / (double)rank * quantile / (1 - quantile);
        mass += term;
    }
    return rank;
}

Estimate stats_quantile_interval(const NumberList *sorted, double quantile) {
    size_t from_bottom = bounding_rank(sorted->count, quantile);
    size_t from_top = bounding_rank(sorted->count, 1 - quantile);
    return (Estimate){stats_quantile(sorted, quantile),
                      from_bottom > 0 ? sorted->items[from_bottom - 1] : NAN,
                      from_top > 0 ? sorted->items[sorted->count - from_top] : NAN};
}

Estimate stats_median_interval(const NumberList *sorted) {
    Estimate median = stats_quantile_interval(sorted, 0.5);
    if (isnan(median.low)) {
        median.low = stats_quantile(sorted, 0);
        median.high = stats_quantile(sorted, 1);
    }
    return median;
}

Estimate stats_summary_interval(const Summary *summary, double margin) {
    static const double fewest = 4;
    double typical = summary->median;
    double n = isnan(summary->n) ? fewest : summary->n;
    if (isnan(margin) && n < fewest) {
        return estimate_without_interval(typical);
    }
    if (isnan(margin)) {
        /* A median is less certain than a mean, by this much for normal values. */
        double widening = typical == summary->mean ? 1 : sqrt(M_PI / 2);
        margin = t_quantile(1 - STATS_ALPHA / 2, (size_t)fmin(n, 1e6) - 1) * widening *
                 summary->stddev / sqrt(n);
    }
    return (Estimate){typical, fmax(typical - margin, summary->min),
                      fmin(typical + margin, summary->max)};
}
