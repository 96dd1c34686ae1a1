#include "analysis/two_modes.h"

/* Less than this is everyday noise on a shared machine. docs/statistics.md has the rates. */
static const double least_factor = 1.5;
/* Beyond this, groups come of the program, even if both sides have them in the same rounds. */
static const double widest_machine_groups = 3;
/* Of the factor, that a partner must show too. */
static const double least_shared_power = 0.5;

/* Whether the partner's times went the same way in the same rounds. */
static bool is_the_machines(const Series *own, const Case *partner, Modes modes) {
    SCOPED_ARENA(scratch);
    Series others = case_values(&scratch, partner, own->metric->name);
    NumberList kinds[2] = {0};
    double factor = modes.second / modes.first;
    for (size_t i = 0; i < own->values.count; i++) {
        double other = series_value(&others, series_round(own, i));
        bool is_second = modes.kind == MODES_SHIFT
                             ? (double)i >= modes.share * (double)own->values.count
                             : own->values.items[i] > sqrt(modes.first * modes.second);
        if (!isnan(other)) {
            LIST_ADD(&scratch, &kinds[is_second], other);
        }
    }
    double shared = stats_sort_for_median(&kinds[1]) / stats_sort_for_median(&kinds[0]);
    return log(shared) / log(factor) > least_shared_power &&
           (modes.kind == MODES_SHIFT || factor < widest_machine_groups);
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
        const Case *other = partner && modes.kind ? run_find_case(partner, item->name) : NULL;
        if (!modes.kind || (other && is_the_machines(&series, other, modes))) {
            continue;
        }
        found = found.cases > 0 ? found : (TwoModes){0, run, item->name, modes};
        found.cases++;
    }
    return found;
}
