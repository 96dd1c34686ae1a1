/* Where benchmarks stand. */
#ifndef ANALYSIS_STANDING_H
#define ANALYSIS_STANDING_H

#include "analysis/goals.h"

/* The code that the user has, beside that of a benchmark's current run. */
typedef struct {
    const char *tree; /* NULL where the two cannot be compared, as outside git */
    bool is_measured;
    StringList differing;
    StringList new_files; /* untracked, and so not counted as a difference */
    StringList redefined; /* the settings that differ, where that may change the speed */
    int64_t other_id;     /* while it is unmeasured: a run of this code that cannot be current */
    int64_t discarded_id; /* that run's experiment, if it was discarded */
} WorkTreeState;

/* A benchmark, how far it has come, and its goals. */
typedef struct {
    const char *benchmark;
    Progress progress;
    GoalStatusList goals;
    WorkTreeState work_tree;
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
    bool is_stale;        /* the work tree is known to be other code */
    GoalStatusList goals; /* their states and figures alone */
} Overview;

typedef LIST(Overview) OverviewList;

bool standing_is_stale(const Standing *standing);
/* Nothing in the result points into `standing`. */
Overview overview_of(Arena *arena, const Standing *standing);
/* The geometric mean of the known speedups; `*apart` of these `*count` were measured apart. */
double overviews_mean(const OverviewList *benchmarks, size_t *count, size_t *apart);

#endif
