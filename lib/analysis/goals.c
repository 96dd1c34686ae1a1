#include "analysis/goals.h"

#include "base/quantity.h"

static const Metric *metric_of(const Goal *goal) {
    return &built_in_metrics[goal->kind == GOAL_MEMORY ? METRIC_MAX_RSS : METRIC_WALL];
}

static bool is_ceiling(const Goal *goal) {
    return goal->kind == GOAL_TIME || goal->kind == GOAL_MEMORY;
}

GoalStatus goal_unjudged(const Goal *goal, GoalRemark remark) {
    return (GoalStatus){*goal, GOAL_UNJUDGED, NAN, NAN, NAN, NAN, .remark = remark};
}

static GoalStatus unjudged_for(const Goal *goal, GoalRemark remark, const Case *item) {
    GoalStatus status = goal_unjudged(goal, remark);
    status.about = item->name;
    return status;
}

static GoalStatus status_against(const Goal *goal, bool ceiling, Estimate figure) {
    double target = goal->target;
    bool met = ceiling ? figure.high <= target : figure.low >= target;
    bool missed = ceiling ? figure.low > target : figure.high < target;
    GoalStatus status = {*goal, GOAL_TOO_CLOSE, figure.value, figure.low, figure.high};
    status.remaining = ceiling ? figure.value / target : target / figure.value;
    if (met || missed) {
        status.state = met ? GOAL_MET : GOAL_NOT_MET;
    } else {
        status.remark = REMARK_MORE_SAMPLES;
    }
    return status;
}

static GoalStatus status_of(const Goal *goal, Estimate figure) {
    return status_against(goal, is_ceiling(goal), figure);
}

static GoalStatus judge_speedup(const Goal *goal, const Progress *progress) {
    Estimate speedup = progress_speedup(progress, goal->case_name);
    if (isnan(speedup.value)) {
        return goal_unjudged(goal,
                             progress->baseline ? REMARK_NOTHING_IN_COMMON : REMARK_NO_BASELINE);
    }
    if (progress->unchanged) {
        return status_of(goal, (Estimate){1, 1, 1});
    }
    GoalStatus status = status_of(goal, estimate_widen(speedup, progress->drift.factor));

    if (status.state != GOAL_TOO_CLOSE) {
        return status;
    }
    if (isnan(speedup.low)) {
        status.remark = REMARK_NO_INTERVAL;
    } else if (progress->basis != BASIS_CONTROLLED) {
        status.remark = progress->basis == BASIS_APART ? REMARK_DRIFT : REMARK_CHAINED;
        status.figure = progress->drift.factor;
    }
    status.to_confirm = progress_can_be_confirmed(progress) ? progress->current->benchmark : NULL;
    return status;
}

static Estimate quantile_of(const Case *item, const Metric *metric, double quantile) {
    const size_t fewest = 4;
    SCOPED_ARENA(scratch);
    Series series = case_values(&scratch, item, metric->name);
    Summary summary = series_summarise(&series);
    if (summary_is_exact(&summary, metric)) {
        return (Estimate){summary.median, summary.median, summary.median};
    }
    if (quantile != 0.5) {
        return series.values.count > 0 ? stats_quantile_interval(&series.values, quantile)
                                       : estimate_without_interval(NAN);
    }
    if (series.values.count >= fewest) {
        return stats_median_interval(&series.values);
    }
    /* So few values say little of their spread, and are given the default allowance for drift. */
    Estimate range = {summary.median, fmin(summary.min, summary.median),
                      fmax(summary.max, summary.median)};
    bool range_known = summary.n >= (double)fewest && !isnan(summary.min + summary.max);
    return range_known ? range : estimate_widen(range, drift_default().factor);
}

/* How many values it takes to bound this quantile on both sides. */
static double fewest_to_bound(double quantile) {
    return ceil(log(STATS_ALPHA / 2) / log(fmax(quantile, 1 - quantile)));
}

/* A watched run's samples are means, so the quantile is that of all its figures. It is given the
 * play that those means have. */
static Estimate watched_quantile(const Stream *stream, Estimate means, double quantile) {
    const double kept[][2] = {{0.5, stream->p50},
                              {0.9, stream->p90},
                              {0.95, stream->p95},
                              {0.99, stream->p99},
                              {0.999, stream->p999}};
    double value = NAN;
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        value = fabs(kept[i][0] - quantile) < 1e-9 ? kept[i][1] : value;
    }
    double play = fmax(means.high - means.value, means.value - means.low);
    play *= fmax(1, fabs(value / means.value));
    return stream->n < fewest_to_bound(quantile) ? estimate_without_interval(value)
                                                 : (Estimate){value, value - play, value + play};
}

bool goal_fits_metric(const Goal *goal, const Metric *metric) {
    if (metric_is_time(metric)) {
        return goal->kind == GOAL_TIME;
    }
    return goal->kind == GOAL_RATE ||
           (goal->kind == GOAL_MEMORY && text_equal(metric->unit, UNIT_BYTES));
}

static GoalStatus judge_quantile(const Goal *goal, const Metric *metric, const Run *run,
                                 const Case *item) {
    const Stream *stream = run_find_stream(run, metric->name);
    Estimate figure = quantile_of(item, metric, stream ? 0.5 : goal->quantile);
    figure = stream ? watched_quantile(stream, figure, goal->quantile) : figure;
    if (!goal_fits_metric(goal, metric) || isnan(figure.value) ||
        (figure.value <= 0 && !metric_is_counted(metric))) {
        return unjudged_for(goal, REMARK_NO_VALUES, item);
    }
    GoalStatus status = status_against(goal, metric->better != BETTER_HIGHER, figure);
    if (status.state == GOAL_TOO_CLOSE && isnan(figure.low + figure.high)) {
        status.remark = REMARK_UNBOUNDED;
        status.figure = fewest_to_bound(goal->quantile);
    }
    return status;
}

/* A ceiling holds for every execution, so the highest peak counts. */
static GoalStatus judge_highest(const Goal *goal, const Case *item) {
    Summary peaks = case_summary(item, metric_of(goal));
    if (isnan(peaks.max)) {
        return unjudged_for(goal, REMARK_NO_VALUES, item);
    }
    GoalStatus status =
        status_of(goal, (Estimate){peaks.max, fmax(peaks.min, peaks.max / (1 + DEFAULT_THRESHOLD)),
                                   peaks.max});
    status.remark = status.remark ? REMARK_SOME_OVER : REMARK_NONE;
    return status;
}

static bool applies_to(const Goal *goal, const Case *item) {
    return goal->case_name ? text_equal(goal->case_name, item->name) : !item->skipped;
}

static bool is_worse(const GoalStatus *left, const GoalStatus *right) {
    static const int ranks[] = {
        [GOAL_MET] = 0, [GOAL_TOO_CLOSE] = 1, [GOAL_UNJUDGED] = 2, [GOAL_NOT_MET] = 3};
    return left->state == right->state ? left->remaining > right->remaining
                                       : ranks[left->state] > ranks[right->state];
}

/* A bound on the whole benchmark is one on each of its cases. */
static GoalStatus judge_bound(const Goal *goal, const Run *run) {
    SCOPED_ARENA(scratch);
    const Metric *metric = goal->metric ? run_metric(&scratch, run, goal->metric) : metric_of(goal);
    GoalStatus worst = goal_unjudged(goal, REMARK_NO_CASE_TIMED);
    size_t judged = 0;
    EACH (item, &run->cases) {
        if (!applies_to(goal, item)) {
            continue;
        }
        GoalStatus status = goal->metric || goal->kind == GOAL_TIME
                                ? judge_quantile(goal, metric, run, item)
                                : judge_highest(goal, item);
        status.case_name = item->name;
        worst = judged++ == 0 || is_worse(&status, &worst) ? status : worst;
    }
    worst.case_name = judged > 1 ? worst.case_name : NULL;
    return worst;
}

/* "item" and "items" are one unit. */
static bool is_plural_of(const char *plural, const char *word) {
    return text_equal(text_after(plural, word), "s");
}

/* The case's work in the goal's unit, or NaN. */
static double work_of(const Goal *goal, const Case *item) {
    const char *unit = item->work_unit;
    double scale = 0;
    if (!goal->unit) {
        scale = unit ? quantity_size_unit(unit) : 1;
    } else if (unit) {
        scale = text_equal(unit, goal->unit) || is_plural_of(unit, goal->unit) ||
                is_plural_of(goal->unit, unit);
    }
    return scale > 0 ? item->work * scale : NAN;
}

bool goal_fits_work(const Goal *goal, const Case *item) {
    return !isnan(work_of(goal, item));
}

/* Over several cases, the total work over the total time. */
static GoalStatus judge_rate(const Goal *goal, const Run *run) {
    double work = 0;
    Estimate total = {0, 0, 0};
    EACH (item, &run->cases) {
        if (!applies_to(goal, item)) {
            continue;
        }
        if (!goal_fits_work(goal, item)) {
            return unjudged_for(goal, REMARK_OTHER_WORK, item);
        }
        Estimate time = quantile_of(item, metric_of(goal), 0.5);
        if (!(time.value > 0)) {
            return unjudged_for(goal, REMARK_NO_VALUES, item);
        }
        work += work_of(goal, item) * 1e9;
        total = (Estimate){total.value + time.value, total.low + time.low, total.high + time.high};
    }
    if (!(work > 0)) {
        return goal_unjudged(goal, REMARK_NO_WORK);
    }
    return status_of(goal, (Estimate){work / total.value, work / total.high, work / total.low});
}

GoalStatus goal_judge(const Goal *goal, const Progress *progress) {
    const Run *run = progress->current;
    if (!run) {
        return goal_unjudged(goal, REMARK_NO_RUN);
    }
    if (goal->case_name && !run_find_case(run, goal->case_name)) {
        GoalStatus status = goal_unjudged(goal, REMARK_NO_SUCH_CASE);
        status.run_id = run->id;
        return status;
    }
    if (goal->kind == GOAL_SPEEDUP) {
        GoalStatus status = judge_speedup(goal, progress);
        status.needs_speed = metric_is(progress->metric, METRIC_WALL);
        status.is_imported = !run->definition;
        return status;
    }
    GoalStatus status =
        goal->metric || is_ceiling(goal) ? judge_bound(goal, run) : judge_rate(goal, run);
    status.needs_speed = !goal->metric && goal->kind != GOAL_MEMORY;
    status.is_imported = !run->definition;
    return status;
}

double goal_speedup_needed(const GoalStatus *status) {
    return status->needs_speed && status->remaining > 1 ? status->remaining : NAN;
}

double goals_speedup_needed(const GoalStatusList *goals) {
    double most = NAN;
    EACH (status, goals) {
        most = fmax(most, goal_speedup_needed(status));
    }
    return most;
}
