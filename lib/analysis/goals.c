#include "analysis/goals.h"

#include "base/format.h"
#include "base/quantity.h"

static bool is_ceiling(const Goal *goal) {
    return goal->kind == GOAL_TIME || goal->kind == GOAL_MEMORY;
}

GoalStatus goal_unjudged(const Goal *goal, const char *remark) {
    return (GoalStatus){*goal, GOAL_UNJUDGED, NAN, NAN, NAN, NAN, .remark = remark};
}

static GoalStatus status_of(const Goal *goal, Estimate figure) {
    double target = goal->target;
    bool ceiling = is_ceiling(goal);
    bool met = ceiling ? figure.high <= target : figure.low >= target;
    bool missed = ceiling ? figure.low > target : figure.high < target;
    GoalStatus status = {*goal, GOAL_TOO_CLOSE, figure.value, figure.low, figure.high};
    status.remaining = ceiling ? figure.value / target : target / figure.value;
    if (met || missed) {
        status.state = met ? GOAL_MET : GOAL_NOT_MET;
    } else {
        status.remark = "more samples (-n) may settle it";
    }
    return status;
}

static GoalStatus judge_speedup(Arena *arena, const Goal *goal, const Progress *progress) {
    Estimate speedup = progress_speedup(progress, goal->case_name);
    if (isnan(speedup.value)) {
        return goal_unjudged(goal, progress->baseline
                                       ? "there is nothing to compare with the baseline"
                                       : "there is no baseline");
    }
    if (progress->unchanged) {
        return status_of(goal, (Estimate){1, 1, 1});
    }
    GoalStatus status = status_of(goal, estimate_widen(speedup, progress->drift.factor));

    if (status.state != GOAL_TOO_CLOSE) {
        return status;
    }
    if (isnan(speedup.low)) {
        status.remark = "there are too few samples for an interval";
    } else if (progress->basis == BASIS_APART) {
        status.remark = text_printf(arena, "measured apart, so it allows for %s of drift",
                                    format_factor(progress->drift.factor).text);
    } else if (progress->basis == BASIS_CHAINED) {
        status.remark = "a chain of steps has a wide interval";
    }
    if (progress->basis != BASIS_CONTROLLED) {
        status.command = progress_confirming_command(arena, progress);
    }
    return status;
}

/* So few times say little of their spread, and are given the default allowance for drift. */
static Estimate typical_time(const Case *item, const NumberList *sorted) {
    const size_t fewest = 4;
    if (sorted->count >= fewest) {
        return stats_median_interval(sorted);
    }
    Summary summary = case_wall_summary(item);
    Estimate range = {summary.median, fmin(summary.min, summary.median),
                      fmax(summary.max, summary.median)};
    bool range_known = summary.n >= (double)fewest && !isnan(summary.min + summary.max);
    return range_known ? range : estimate_widen(range, drift_default().factor);
}

static Estimate time_of(const Case *item, double quantile) {
    SCOPED_ARENA(scratch);
    NumberList times = case_values(&scratch, item, METRIC_WALL);
    stats_sort(&times);
    if (quantile == 0.5) {
        return typical_time(item, &times);
    }
    return times.count > 0 ? stats_quantile_interval(&times, quantile)
                           : estimate_without_interval(NAN);
}

static GoalStatus judge_time(Arena *arena, const Goal *goal, const Case *item) {
    Estimate time = time_of(item, goal->quantile);
    if (!(time.value > 0)) {
        return goal_unjudged(goal, text_printf(arena, "%s has no timed samples", item->name));
    }
    GoalStatus status = status_of(goal, time);
    if (status.state == GOAL_TOO_CLOSE && isnan(time.low + time.high)) {
        double nearer_end = fmax(goal->quantile, 1 - goal->quantile);
        status.remark =
            text_printf(arena, "bounding %s takes %.0f samples (-n)", goal_stat_text(arena, goal),
                        ceil(log(STATS_ALPHA / 2) / log(nearer_end)));
    }
    return status;
}

/* A ceiling holds for every execution, so the highest peak counts. */
static GoalStatus judge_memory(Arena *arena, const Goal *goal, const Case *item) {
    SCOPED_ARENA(scratch);
    NumberList peaks = case_values(&scratch, item, METRIC_MAX_RSS);
    if (peaks.count == 0) {
        return goal_unjudged(goal,
                             text_printf(arena, "%s has no record of its memory", item->name));
    }
    stats_sort(&peaks);
    double highest = *LIST_LAST(&peaks);
    GoalStatus status =
        status_of(goal, (Estimate){highest, fmax(peaks.items[0], highest / SAME_WITHIN), highest});
    status.remark = status.remark ? "some executions go just over it" : NULL;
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

/* A ceiling on the whole benchmark is one on each of its cases. */
static GoalStatus judge_ceiling(Arena *arena, const Goal *goal, const Run *run) {
    GoalStatus worst = goal_unjudged(goal, "no case was timed");
    size_t judged = 0;
    EACH (item, &run->cases) {
        if (!applies_to(goal, item)) {
            continue;
        }
        GoalStatus status = goal->kind == GOAL_TIME ? judge_time(arena, goal, item)
                                                    : judge_memory(arena, goal, item);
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
static GoalStatus judge_rate(Arena *arena, const Goal *goal, const Run *run) {
    double work = 0;
    Estimate total = {0, 0, 0};
    EACH (item, &run->cases) {
        if (!applies_to(goal, item)) {
            continue;
        }
        if (!goal_fits_work(goal, item)) {
            return goal_unjudged(
                goal, text_printf(arena, "%s has no work in %s; see run's --work and --unit",
                                  item->name, goal->unit ? goal->unit : "bytes"));
        }
        Estimate time = time_of(item, 0.5);
        if (!(time.value > 0)) {
            return goal_unjudged(goal, text_printf(arena, "%s has no timed samples", item->name));
        }
        work += work_of(goal, item) * 1e9;
        total = (Estimate){total.value + time.value, total.low + time.low, total.high + time.high};
    }
    if (!(work > 0)) {
        return goal_unjudged(goal, "no work was done");
    }
    return status_of(goal, (Estimate){work / total.value, work / total.high, work / total.low});
}

GoalStatus goal_judge(Arena *arena, const Goal *goal, const Progress *progress) {
    const Run *run = progress->current;
    if (!run) {
        return goal_unjudged(goal, "there is no complete run");
    }
    if (goal->case_name && !run_find_case(run, goal->case_name)) {
        return goal_unjudged(goal, text_printf(arena, "%s has no case %s",
                                               format_id('r', run->id).text, goal->case_name));
    }
    if (goal->kind == GOAL_SPEEDUP) {
        return judge_speedup(arena, goal, progress);
    }
    return is_ceiling(goal) ? judge_ceiling(arena, goal, run) : judge_rate(arena, goal, run);
}

double goal_speedup_needed(const GoalStatus *status) {
    return status->goal.kind != GOAL_MEMORY && status->remaining > 1 ? status->remaining : NAN;
}

double goals_speedup_needed(const GoalStatusList *goals) {
    double most = NAN;
    EACH (status, goals) {
        most = fmax(most, goal_speedup_needed(status));
    }
    return most;
}
