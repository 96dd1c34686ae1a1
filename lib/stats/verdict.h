/* From a speedup's interval to words. docs/statistics.md has the rules. */
#ifndef STATS_VERDICT_H
#define STATS_VERDICT_H

#include "stats/estimate.h"

#include <stdbool.h>

/* A threshold is the smallest change that matters, as a fraction. */
#define DEFAULT_THRESHOLD 0.02
/* A prediction X is confirmed only if the interval starts at X to this power, or higher. */
#define CONFIRMING_POWER 0.9

typedef enum {
    VERDICT_NONE, /* nothing could be compared */
    VERDICT_INCONCLUSIVE,
    VERDICT_SAME,
    VERDICT_FASTER,
    VERDICT_SLOWER,
    VERDICT_LOOKS_FASTER,
    VERDICT_LOOKS_SLOWER,
} Verdict;

typedef enum {
    OUTCOME_NONE, /* no hypothesis was tested */
    OUTCOME_INCONCLUSIVE,
    OUTCOME_CONFIRMED,
    OUTCOME_PARTIAL,
    OUTCOME_REFUTED,
} Outcome;

extern const char *const verdict_names[7]; /* the first of each is NULL */
extern const char *const outcome_names[5];

Verdict verdict_of(Estimate speedup, double threshold);
/* `expect` is the predicted speedup, or NaN. */
Outcome outcome_of(Estimate speedup, double expect, double threshold);
/* The same threshold, or half of a predicted gain that it would hide. */
double threshold_for_prediction(double threshold, double expect);
/* Same, faster or slower. */
bool verdict_is_decided(Verdict verdict);
/* Faster or slower, and not merely looking so. */
bool verdict_is_change(Verdict verdict);
/* Confirmed, partial or refuted. */
bool outcome_is_decided(Outcome outcome);

#endif
