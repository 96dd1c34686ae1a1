#include "analysis/region_times.h"

#include "stats/amdahl.h"

RegionTimes region_times(const Case *item, const Series *region) {
    if (!region) {
        return (RegionTimes){NAN, NAN, NAN, NAN};
    }
    SCOPED_ARENA(scratch);
    const Series *whole = case_series(item, metric_name(METRIC_WALL));
    bool is_loop = series_is_loop(region);
    NumberList times = {0};
    NumberList calls = {0};
    NumberList shares = {0};
    EACH (sample, &item->samples) {
        double ns = series_value(region, sample->round);
        double whole_ns = series_value(whole, sample->round);
        bool entered = !isnan(ns);
        if (sample->failed || sample->sliced || sample->layout == LAYOUT_AS_BUILT ||
            (is_loop && !entered)) {
            continue;
        }
        LIST_ADD(&scratch, &times, entered ? ns : 0);
        if (!is_loop && whole_ns > 0) {
            LIST_ADD(&scratch, &calls, entered ? series_value(region->calls, sample->round) : 0);
            LIST_ADD(&scratch, &shares, entered ? ns / whole_ns : 0);
        }
    }
    double share = stats_sort_for_median(&shares);
    return (RegionTimes){stats_sort_for_median(&times), stats_sort_for_median(&calls), share,
                         share < 1 ? amdahl_limit(share) : NAN};
}

/* The same region in the other side's case, or NULL. A loop's time is of another thing. */
static const Series *counterpart(const Series *region, const Case *other) {
    const Series *found = case_series_of(other, region->metric);
    return found && series_is_loop(found) == series_is_loop(region) ? found : NULL;
}

static void add_change(Arena *arena, RegionChangeList *changes, const CaseComparison *item,
                       const Series *before, const Series *after, const CaseComparison *judged) {
    Estimate speedup = judged ? judged->speedup : estimate_without_interval(NAN);
    LIST_ADD(arena, changes,
             (RegionChange){item->name, before, after, region_times(item->before, before),
                            region_times(item->after, after), speedup,
                            judged && !isnan(speedup.low) ? judged->verdict : VERDICT_NONE});
}

static void compare_case(Arena *arena, const CaseComparison *item, Method method,
                         RegionChangeList *changes) {
    SCOPED_ARENA(scratch);
    CaseComparisonList shared = {0};
    EACH (region, &item->after->series) {
        if (region->metric->origin == ORIGIN_REGION && counterpart(region, item->before)) {
            LIST_ADD(&scratch, &shared,
                     case_comparison_new(item->before, item->after, region->metric));
        }
    }
    series_compare(&shared, method);
    size_t next = 0;
    EACH (region, &item->after->series) {
        if (region->metric->origin == ORIGIN_REGION) {
            const Series *before = counterpart(region, item->before);
            add_change(arena, changes, item, before, region, before ? &shared.items[next++] : NULL);
        }
    }
    EACH (region, &item->before->series) {
        if (region->metric->origin == ORIGIN_REGION && !counterpart(region, item->after)) {
            add_change(arena, changes, item, region, NULL, NULL);
        }
    }
}

RegionChangeList regions_compare(Arena *arena, const Comparison *comparison) {
    /* Regions explain a verdict and decide nothing, so they do not pay for the run's looks and
     * attempts. The cases share the level, and within each the regions share it again. */
    Method method = {comparison->controlled, STATS_ALPHA / (double)comparison->counted,
                     comparison->drift.factor, .threshold = comparison->threshold};
    RegionChangeList changes = {0};
    EACH (item, &comparison->cases) {
        if (!item->left_out) {
            compare_case(arena, item, method, &changes);
        }
    }
    return changes;
}
