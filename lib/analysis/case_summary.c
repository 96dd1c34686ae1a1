#include "analysis/case_summary.h"

static const double fewest_for_noise = 10;
static const double noisy_spread = 0.25;

const Metric *const default_metric = &built_in_metrics[METRIC_WALL];
const int percentiles[PERCENTILE_COUNT] = {5, 25, 75, 95, 99};

Summary series_summarise(Series *series) {
    const Reported *reported = series->reported;
    if (series->values.count > 0 || !reported) {
        stats_sort(&series->values);
        return stats_summary(&series->values);
    }
    double typical = isnan(reported->estimate) ? reported->mean : reported->estimate;
    return (Summary){.n = reported->n,
                     .median = isnan(reported->median) ? typical : reported->median,
                     .mean = reported->mean,
                     .min = reported->min,
                     .max = reported->max,
                     .stddev = reported->stddev,
                     .first_quartile = NAN,
                     .third_quartile = NAN};
}

Distribution case_distribution(const Case *item, const Metric *metric) {
    SCOPED_ARENA(scratch);
    Series series = case_values(&scratch, item, metric->name);
    Distribution distribution = {series_summarise(&series)};
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        distribution.percentiles[i] = stats_quantile(&series.values, percentiles[i] / 100.0);
    }
    return distribution;
}

Summary case_summary(const Case *item, const Metric *metric) {
    return case_distribution(item, metric).summary;
}

Summary case_wall_summary(const Case *item) {
    return case_summary(item, &built_in_metrics[METRIC_WALL]);
}

bool summary_is_exact(const Summary *summary, const Metric *metric) {
    return metric_is_counted(metric) && summary->min == summary->max &&
           summary->n >= (metric_is(metric, METRIC_SIZE) ? 1 : FEWEST_TO_BE_EXACT);
}

bool run_has_series(const Run *run, MetricOrigin origin) {
    size_t count = 0;
    EACH (item, &run->cases) {
        count += case_count_series(item, origin);
    }
    return count > 0;
}

void noise_check(Noise *noise, const Run *run, const char *case_name, const Summary *summary) {
    double spread = (summary->third_quartile - summary->first_quartile) / summary->median;
    if (!noise->run && summary->n >= fewest_for_noise && isfinite(spread) &&
        spread > noisy_spread) {
        *noise = (Noise){run, case_name, spread};
    }
}

bool run_is_alone(const Run *run) {
    return run->side == 0 && run->role != ROLE_CONTROL && run->role != ROLE_VERSUS;
}

Noise run_noise(const Run *run, const Metric *metric) {
    Noise noise = {0};
    for (size_t i = 0; run_is_alone(run) && i < run->cases.count; i++) {
        Summary summary = case_summary(&run->cases.items[i], metric);
        noise_check(&noise, run, run->cases.items[i].name, &summary);
    }
    return noise;
}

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
