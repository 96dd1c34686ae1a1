/* Deals a suite's cases among shards. Equal arguments give an equal split on every machine. */
#ifndef ANALYSIS_SPLIT_H
#define ANALYSIS_SPLIT_H

#include "base/text.h"

typedef struct {
    const char *name;
    double ns;     /* its work in one round; NaN where that is unknown */
    int64_t shard; /* the result, from 1 */
} SplitCase;

typedef struct {
    const char *name;
    LIST(SplitCase) cases;
    bool stays_whole;
} SplitBenchmark;

typedef LIST(SplitBenchmark) SplitSuite;

/* The longest first, each to the shard that has least so far. So no shard gets more than the mean
 * and one case, or the mean and a quarter. */
void split_deal(SplitSuite *suite, int64_t shards);

#endif
