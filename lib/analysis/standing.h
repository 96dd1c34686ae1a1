/* Where benchmarks stand. */
#ifndef ANALYSIS_STANDING_H
#define ANALYSIS_STANDING_H

#include "analysis/goals.h"

/* A benchmark, how far it has come, and its goals. */
typedef struct {
    const char *benchmark;
    Progress progress;
    GoalStatusList goals;
} Standing;

/* What the table of several benchmarks needs of one. */
typedef struct {
    const char *benchmark;
    int64_t baseline_id;
    int64_t current_id;
    const Metric *metric;
    Estimate speedup;
    Basis basis;
    Verdict verdict;
    bool unchanged;
    GoalStatusList goals; /* their states and figures alone */
} Overview;

typedef LIST(Overview) OverviewList;

/* Nothing in the result points into `standing`. */
Overview overview_of(Arena *arena, const Standing *standing);
/* The geometric mean of the known speedups; `*apart` of these `*count` were measured apart. */
double overviews_mean(const OverviewList *benchmarks, size_t *count, size_t *apart);

#endif
