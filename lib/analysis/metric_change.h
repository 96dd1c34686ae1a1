/* How a comparison's cases fare in one metric, and whether that keeps to a limit. */
#ifndef ANALYSIS_METRIC_CHANGE_H
#define ANALYSIS_METRIC_CHANGE_H

#include "analysis/series_comparison.h"

/* From best to worst. A limit is exceeded only when a whole interval lies beyond it. */
typedef enum {
    LIMIT_NONE,
    LIMIT_KEPT,
    LIMIT_UNDECIDED,
    LIMIT_UNJUDGED, /* there are no values, or too few for an interval */
    LIMIT_EXCEEDED,
} LimitState;

typedef struct {
    const Metric *metric;
    CaseComparisonList cases; /* those in which either side has it */
    Overall overall;
    double limit; /* a fraction, or NaN */
    LimitState state;
    /* The case that decides the state. Without a limit, the worst of those that clearly got worse.
     * NULL when there is none. */
    const CaseComparison *worst;
    size_t like_worst;  /* how many cases are so, that one included */
    bool is_of_several; /* cases, so that the worst needs naming */
} MetricChange;

typedef LIST(MetricChange) MetricChangeList;

/* `matched` are the cases in any metric. `method.drift` counts only if this one drifts. */
MetricChange metric_change_of(Arena *arena, const CaseComparisonList *matched, const Metric *metric,
                              Method method, double limit);
/* Of one case, whose interval is first widened by `drift` unless it is exact. */
LimitState limit_state_of(const CaseComparison *item, double drift, double limit);
/* The worst state among them. */
LimitState limits_state(const MetricChangeList *limits);

#endif
