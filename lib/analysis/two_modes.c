#include "analysis/two_modes.h"

/* Less than this is everyday noise on a shared machine. docs/statistics.md has the rates. */
static const double least_factor = 1.5;
/* By which a partner's early and late times must differ too. */
static const double least_shared_power = 0.5;

static bool shares_shift(const Case *partner, const Metric *metric, Modes shift) {
    SCOPED_ARENA(scratch);
    NumberList early = case_values(&scratch, partner, metric->name).values;
    size_t at = (size_t)lround(shift.share * (double)early.count);
    if (at == 0) {
        return false;
    }
    NumberList late = {.items = early.items + at, .count = early.count - at};
    early.count = at;
    double own = stats_sort_for_median(&late) / stats_sort_for_median(&early);
    double power = log(own) / log(shift.second / shift.first);
    return power > least_shared_power;
}

TwoModes two_modes_of(const Run *run, const Metric *metric, const Run *partner) {
    TwoModes found = {0};
    /* Each case is another chance for noise, or else a large suite would always be warned of. */
    double factor = least_factor * sqrt((double)run->cases.count);
    for (size_t i = 0; metric_is_time(metric) && i < run->cases.count; i++) {
        SCOPED_ARENA(scratch);
        const Case *item = &run->cases.items[i];
        Series series = case_values(&scratch, item, metric->name);
        Modes modes = modes_find(&series.values, factor, item->tick_ns);
        const Case *other =
            partner && modes.kind == MODES_SHIFT ? run_find_case(partner, item->name) : NULL;
        if (!modes.kind || (other && shares_shift(other, metric, modes))) {
            continue;
        }
        found = found.cases > 0 ? found : (TwoModes){0, run, item->name, modes};
        found.cases++;
    }
    return found;
}
