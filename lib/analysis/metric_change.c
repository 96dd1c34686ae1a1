#include "analysis/metric_change.h"

/* So that exactly 1% more keeps to a limit of 1%. */
static const double rounding = 1e-12;
/* Any edit to a small script moves its size by a large share. */
static const double least_program_growth = 4096;

LimitState limit_state_of(const CaseComparison *item, double drift, double limit) {
    Estimate gain = estimate_widen(item->gain, item->exact ? 1 : drift);
    double least = metric_speedup_at_loss(item->metric, limit) - rounding;
    if (item->left_out || isnan(gain.low) || isnan(gain.high)) {
        return LIMIT_UNJUDGED;
    }
    return gain.high < least ? LIMIT_EXCEEDED : gain.low >= least ? LIMIT_KEPT : LIMIT_UNDECIDED;
}

LimitState limits_state(const MetricChangeList *limits) {
    LimitState state = LIMIT_NONE;
    EACH (limit, limits) {
        state = limit->state > state ? limit->state : state;
    }
    return state;
}

static bool is_clearly_worse(const CaseComparison *item, double drift) {
    double growth = item->after_summary.median - item->before_summary.median;
    return limit_state_of(item, drift, DEFAULT_THRESHOLD) == LIMIT_EXCEEDED &&
           (!metric_is(item->metric, METRIC_SIZE) || growth >= least_program_growth);
}

static void find_worst(MetricChange *change, double drift) {
    bool is_limited = !isnan(change->limit);
    EACH (item, &change->cases) {
        LimitState state = is_limited ? limit_state_of(item, drift, change->limit) : LIMIT_NONE;
        if (state < change->state || (!is_limited && !is_clearly_worse(item, drift))) {
            continue;
        }
        if (state > change->state || !change->worst) {
            change->state = state;
            change->worst = item;
            change->like_worst = 0;
        }
        change->worst = item->gain.value < change->worst->gain.value ? item : change->worst;
        change->like_worst++;
    }
    if (is_limited && !change->worst) {
        change->state = LIMIT_UNJUDGED;
    }
}

static bool may_have(const Case *item, const Metric *metric) {
    return metric->origin == ORIGIN_BUILT_IN || case_series(item, metric->name);
}

MetricChange metric_change_of(Arena *arena, const CaseComparisonList *matched, const Metric *metric,
                              Method method, double limit) {
    MetricChange change = {metric, .limit = limit, .is_of_several = matched->count > 1};
    EACH (item, matched) {
        if (item->left_out != LEFT_OUT_INPUT_CHANGED && item->left_out != LEFT_OUT_SKIPPED &&
            (may_have(item->before, metric) || may_have(item->after, metric))) {
            LIST_ADD(arena, &change.cases, case_comparison_like(item, metric));
        }
    }
    method.drift = method.controlled || !metric_drifts(metric) ? 1 : method.drift;
    change.overall = series_compare(&change.cases, method);
    find_worst(&change, method.drift);
    return change;
}
