#include "analysis/progress_times.h"

#include "base/map.h"

const Run *progress_side(const Progress *progress, bool is_baseline) {
    const Comparison *comparison = progress->comparison;
    if (comparison) {
        return is_baseline ? comparison->before : comparison->after;
    }
    return is_baseline ? progress->baseline : progress->current;
}

double progress_total_time(const Progress *progress, const Run *run, size_t *cases) {
    SCOPED_ARENA(scratch);
    double total = 0;
    *cases = 0;
    if (progress->comparison) {
        EACH (item, &progress->comparison->cases) {
            const Summary *wall =
                run == progress->comparison->before ? &item->before_summary : &item->after_summary;
            total += item->left_out ? 0 : wall->median;
            *cases += !item->left_out;
        }
        return total;
    }
    Map counted = {0};
    EACH (gain, &progress->cases) {
        map_put(&scratch, &counted, gain->name, 0);
    }
    EACH (item, &run->cases) {
        double median = case_wall_summary(item).median;
        if (median > 0 && (counted.count == 0 || map_find(&counted, item->name, NULL))) {
            total += median;
            ++*cases;
        }
    }
    return *cases > 0 ? total : NAN;
}

CaseTimesList progress_case_times(Arena *arena, const Progress *progress) {
    SCOPED_ARENA(scratch);
    CaseTimesList rows = {0};
    Map places = {0};
    const Run *baseline = progress_side(progress, true);
    const Run *current = progress_side(progress, false);
    EACH (item, &current->cases) {
        map_put(&scratch, &places, item->name, rows.count);
        LIST_ADD(arena, &rows,
                 (CaseTimes){item->name, NAN, case_wall_summary(item).median, {NAN, NAN, NAN}});
    }
    size_t place = 0;
    for (size_t i = 0; baseline && baseline != current && i < baseline->cases.count; i++) {
        if (rows.count > 0 && map_find(&places, baseline->cases.items[i].name, &place)) {
            rows.items[place].baseline_ns = case_wall_summary(&baseline->cases.items[i]).median;
        }
    }
    EACH (gain, &progress->cases) {
        if (rows.count > 0 && map_find(&places, gain->name, &place)) {
            rows.items[place].speedup = gain->speedup;
        }
    }
    return rows;
}

Response response_of(double ns) {
    if (!(ns > 0 && isfinite(ns))) {
        return RESPONSE_UNKNOWN;
    }
    return ns < INSTANT_NS ? RESPONSE_INSTANT
           : ns < 1e9      ? RESPONSE_BRIEF
           : ns < 1e10     ? RESPONSE_SLOW
                           : RESPONSE_LONG;
}
