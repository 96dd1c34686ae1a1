#include "analysis/counters.h"

#include "stats/summary.h"

static void add_finite(Arena *arena, NumberList *values, const NumberList *more) {
    EACH (value, more) {
        if (isfinite(*value)) {
            LIST_ADD(arena, values, *value);
        }
    }
}

CounterFigure counter_figure(const Series *counter) {
    SCOPED_ARENA(scratch);
    NumberList values = {0};
    add_finite(&scratch, &values, &counter->values);
    if (counter->reported) {
        add_finite(&scratch, &values, &counter->reported->figures);
    }
    return (CounterFigure){stats_sort_for_median(&values),
                           counter->values.count > 0 ? (double)values.count : NAN};
}

CounterChange counter_change(const Series *before, const Series *after) {
    double earlier = counter_figure(before).median;
    double later = counter_figure(after).median;
    return (CounterChange){earlier, later,
                           earlier > 0 && later >= 0 ? fabs(later / earlier - 1) : NAN};
}
