/* Why it got faster, or slower. All are means, because means add up and medians do not. */
#ifndef ANALYSIS_CAUSES_H
#define ANALYSIS_CAUSES_H

#include "analysis/comparison.h"

typedef enum {
    PLACE_USER,
    PLACE_KERNEL,
    PLACE_WAITING,
    PLACE_COUNT,
} TimePlace;

/* For one execution of each case. */
typedef struct {
    double wall;
    double places[PLACE_COUNT];
    double cpu;
    double busy_cores;
} Spent;

typedef struct {
    Spent before;
    Spent after;
    bool parallel;  /* on either side, so the places do not add up to the wall time */
    bool of_change; /* the shares are of the time saved or lost, not of the time now */
    double shares[PLACE_COUNT];
} Causes;

/* The counters cover user code, so the first three multiply to the gain in user time. */
typedef enum {
    FACTOR_INSTRUCTIONS,
    FACTOR_CYCLES_PER_INSTRUCTION,
    FACTOR_CLOCK,
    FACTOR_REST,
    FACTOR_WALL,
    FACTOR_COUNT,
} Factor;

/* False when a case lacks CPU times. */
bool causes_find(const Comparison *comparison, Causes *causes);
/* Over several cases each is a geometric mean, which keeps the product exact. False without the
 * hardware's counters. */
bool causes_find_factors(const Comparison *comparison, double factors[FACTOR_COUNT]);

#endif
