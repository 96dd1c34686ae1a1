#include "analysis/scope.h"

static double time_at(const Case *item, double quantile) {
    SCOPED_ARENA(scratch);
    Series times = case_values(&scratch, item, metric_name(METRIC_WALL));
    double median = series_summarise(&times).median;
    return quantile == 0.5 ? median : stats_quantile(&times.values, quantile);
}

static bool has_result(const Case *item) {
    return !item->skipped && (case_is_summary(item) || case_failures(item) < item->samples.count);
}

Scope scope_of_run(Arena *arena, const Run *run) {
    Scope scope = {COMBINE_GEOMETRIC};
    bool any = false;
    EACH (item, &run->cases) {
        any |= has_result(item);
    }
    EACH (item, &run->cases) {
        if (!any || has_result(item)) {
            LIST_ADD(arena, &scope.cases, item->name);
        }
    }
    return scope;
}

Scope scope_of_gains(Arena *arena, const CaseGainList *gains) {
    Scope scope = {COMBINE_GEOMETRIC};
    EACH (gain, gains) {
        LIST_ADD(arena, &scope.cases, gain->name);
    }
    return scope;
}

Scope scope_of_goal(Arena *arena, const Goal *goal, const Progress *progress) {
    Scope scope = {COMBINE_GEOMETRIC};
    if (goal->case_name) {
        LIST_ADD(arena, &scope.cases, goal->case_name);
        return scope;
    }
    if (goal->kind == GOAL_SPEEDUP) {
        return progress->cases.count > 0 ? scope_of_gains(arena, &progress->cases)
                                         : scope_of_run(arena, progress->current);
    }
    scope.combining = goal->kind == GOAL_RATE ? COMBINE_TOTAL : COMBINE_SLOWEST;
    EACH (item, &progress->current->cases) {
        double time = time_at(item, goal->kind == GOAL_RATE ? 0.5 : goal->quantile);
        if (!item->skipped && time > 0) {
            LIST_ADD(arena, &scope.cases, item->name);
            LIST_ADD(arena, &scope.times, time);
        }
    }
    return scope;
}
