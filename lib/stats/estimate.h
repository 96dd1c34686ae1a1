#ifndef STATS_ESTIMATE_H
#define STATS_ESTIMATE_H

#include <math.h>
#include <stddef.h>

/* The level of every test and interval, before it is shared among cases, looks and attempts. */
#define STATS_ALPHA 0.05

/* A figure with its interval. The ends are NaN where the data are too few for one. */
typedef struct {
    double value;
    double low;
    double high;
} Estimate;

static inline Estimate estimate_without_interval(double value) {
    return (Estimate){value, NAN, NAN};
}

/* From logarithms to factors. */
static inline Estimate estimate_exp(Estimate logarithm) {
    return (Estimate){exp(logarithm.value), exp(logarithm.low), exp(logarithm.high)};
}

/* Moves each end outwards by a factor of at least 1. */
static inline Estimate estimate_widen(Estimate estimate, double factor) {
    return (Estimate){estimate.value, estimate.low / factor, estimate.high * factor};
}

/* The same step, backwards. */
static inline Estimate estimate_inverse(Estimate estimate) {
    return (Estimate){1 / estimate.value, 1 / estimate.high, 1 / estimate.low};
}

/* Two steps in a row: the figures multiply, and so do the ends of their intervals. */
static inline Estimate estimate_product(Estimate left, Estimate right) {
    return (Estimate){left.value * right.value, left.low * right.low, left.high * right.high};
}

/* One step towards the geometric means of `count` estimates and of their ends. */
static inline Estimate estimate_times_root(Estimate product, Estimate factor, size_t count) {
    double share = 1 / (double)count;
    return estimate_product(product, (Estimate){pow(factor.value, share), pow(factor.low, share),
                                                pow(factor.high, share)});
}

#endif
