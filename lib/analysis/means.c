#include "analysis/means.h"

#include "stats/means.h"

Means comparison_means(const Comparison *comparison) {
    SCOPED_ARENA(scratch);
    NumberList speedups = {0};
    double total_before = 0;
    double total_after = 0;
    EACH (item, &comparison->cases) {
        if (!item->left_out) {
            LIST_ADD(&scratch, &speedups, item->speedup.value);
            total_before += item->before_summary.mean;
            total_after += item->after_summary.mean;
        }
    }
    return (Means){mean_geometric(speedups.items, speedups.count),
                   mean_harmonic(speedups.items, speedups.count),
                   metric_is_time(comparison->metric) && total_before > 0 && total_after > 0
                       ? total_before / total_after
                       : NAN};
}

double throughput_rate(const Throughput *item) {
    return item->work / item->ns * 1e9;
}

static bool has_rate(const Throughput *item) {
    return item->work > 0 && item->ns > 0;
}

static size_t add_overall_rates(Arena *arena, ThroughputList *rows) {
    size_t cases = rows->count;
    Throughput total = {.unit = cases > 0 ? rows->items[0].unit : NULL};
    NumberList rates = {0};
    EACH (item, rows) {
        if (!text_equal(item->unit, total.unit)) {
            return cases;
        }
        total.work += item->work;
        total.ns += item->ns;
        LIST_ADD(arena, &rates, throughput_rate(item));
    }
    if (cases > 1) {
        LIST_ADD(arena, rows, total);
        LIST_ADD(arena, rows,
                 (Throughput){NULL, total.unit, mean_harmonic(rates.items, cases), 1e9});
    }
    return cases;
}

size_t run_throughput(Arena *arena, const Run *run, ThroughputList *rows) {
    EACH (item, &run->cases) {
        double ns = item->work > 0 ? case_wall_summary(item).median : NAN;
        if (ns > 0) {
            LIST_ADD(arena, rows, (Throughput){item->name, item->work_unit, item->work, ns});
        }
    }
    return add_overall_rates(arena, rows);
}

size_t comparison_throughput(Arena *arena, const Comparison *comparison, ThroughputList sides[2]) {
    EACH (item, &comparison->cases) {
        const char *name = text_copy(arena, item->name);
        const char *unit = text_copy(arena, item->after->work_unit);
        Throughput before = {name, unit, item->before->work, item->before_summary.median};
        Throughput after = {name, unit, item->after->work, item->after_summary.median};
        if (!item->left_out && has_rate(&before) && has_rate(&after) &&
            text_equal(item->before->work_unit, unit)) {
            LIST_ADD(arena, &sides[0], before);
            LIST_ADD(arena, &sides[1], after);
        }
    }
    add_overall_rates(arena, &sides[0]);
    return add_overall_rates(arena, &sides[1]);
}
