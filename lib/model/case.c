#include "model/case.h"

#include "base/text.h"

#include <math.h>

enum {
    MOST_SERIES_WITHOUT_INDEX = 24
};

const char *const output_state_names[4] = {"unchecked", "same", "changed", "uncheckable"};

Reading reading_of_time(int32_t round, double wall_ns) {
    Reading reading = {.sample = {.round = round, .exit = NO_EXIT}};
    for (BuiltIn metric = 0; metric < METRIC_COUNT; metric++) {
        reading.metrics[metric] = NAN;
    }
    reading.metrics[METRIC_WALL] = wall_ns;
    return reading;
}

void case_add_reading(Arena *arena, Case *item, const Reading *reading) {
    LIST_ADD(arena, &item->samples, reading->sample);
    for (BuiltIn metric = 0; metric < METRIC_COUNT; metric++) {
        if (!isnan(reading->metrics[metric])) {
            series_add(arena, case_series_for(arena, item, &built_in_metrics[metric]),
                       reading->sample.round, reading->metrics[metric]);
        }
    }
}

Reading case_reading(const Case *item, size_t index) {
    Reading reading = {.sample = item->samples.items[index]};
    for (BuiltIn metric = 0; metric < METRIC_COUNT; metric++) {
        reading.metrics[metric] =
            series_value(case_series_of(item, &built_in_metrics[metric]), reading.sample.round);
    }
    return reading;
}

Series *case_series(const Case *item, const char *name) {
    size_t index = 0;
    if (item->series_indexes.count > 0) {
        return map_find(&item->series_indexes, name, &index) ? &item->series.items[index] : NULL;
    }
    EACH (series, &item->series) {
        if (text_equal(series->metric->name, name)) {
            return series;
        }
    }
    return NULL;
}

static bool same_metric(const Metric *left, const Metric *right) {
    return left == right ||
           (left->origin != ORIGIN_BUILT_IN && text_equal(left->name, right->name) &&
            text_equal(left->unit, right->unit));
}

/* The index knows a series by its name, or by this when an earlier one has the name. */
static const char *name_with_unit(Arena *arena, const Metric *metric) {
    return text_printf(arena, "%s\n%s", metric->name, metric->unit ? metric->unit : "");
}

Series *case_series_of(const Case *item, const Metric *metric) {
    if (item->series_indexes.count == 0) {
        EACH (series, &item->series) {
            if (same_metric(series->metric, metric)) {
                return series;
            }
        }
        return NULL;
    }
    Series *first = case_series(item, metric->name);
    if (!first || same_metric(first->metric, metric)) {
        return first;
    }
    SCOPED_ARENA(scratch);
    return case_series(item, name_with_unit(&scratch, metric));
}

static void index_series(Arena *arena, Case *item, size_t index) {
    SCOPED_ARENA(scratch);
    const Metric *metric = item->series.items[index].metric;
    bool is_taken = map_find(&item->series_indexes, metric->name, NULL);
    map_put(arena, &item->series_indexes,
            is_taken ? name_with_unit(&scratch, metric) : metric->name, index);
}

Series *case_series_for(Arena *arena, Case *item, const Metric *metric) {
    Series *series = case_series_of(item, metric);
    if (series) {
        return series;
    }
    size_t first_new = item->series_indexes.count > 0 ? item->series.count : 0;
    LIST_ADD(arena, &item->series, (Series){metric});
    if (item->series.count > MOST_SERIES_WITHOUT_INDEX) {
        for (size_t i = first_new; i < item->series.count; i++) {
            index_series(arena, item, i);
        }
    }
    return LIST_LAST(&item->series);
}

size_t case_count_series(const Case *item, MetricOrigin origin) {
    size_t count = 0;
    EACH (series, &item->series) {
        count += series->metric->origin == origin;
    }
    return count;
}

static bool is_counted(const Sample *sample, bool sliced) {
    return !sample->failed && sample->sliced == sliced && sample->layout != LAYOUT_AS_BUILT;
}

/* Most series have a value for each sample, at the sample's own index. */
static double value_for(const Series *series, size_t index, int32_t round) {
    bool aligned =
        !series->rounds && index < series->values.count && series_round(series, index) == round;
    return aligned ? series->values.items[index] : series_value(series, round);
}

/* `second` is NULL for the values of `first` alone. */
static void add_sums(Arena *arena, const Case *item, const Series *first, const Series *second,
                     bool sliced, Series *sums) {
    sums->values.capacity = first->values.count;
    sums->values.items = NEW_ARRAY(arena, double, first->values.count);
    for (size_t i = 0; i < item->samples.count; i++) {
        const Sample *sample = &item->samples.items[i];
        double sum = value_for(first, i, sample->round);
        sum += second ? value_for(second, i, sample->round) : 0;
        if (is_counted(sample, sliced) && !isnan(sum)) {
            series_add(arena, sums, sample->round, sum);
        }
    }
}

static Series values_of(Arena *arena, const Case *item, const char *name, bool sliced) {
    const Series *recorded = case_series(item, name);
    Series values = {recorded ? recorded->metric : metric_built_in(name)};
    if (recorded) {
        values.reported = recorded->reported;
        add_sums(arena, item, recorded, NULL, sliced, &values);
    } else if (values.metric == &built_in_metrics[METRIC_CPU]) {
        const Series *user = case_series(item, metric_name(METRIC_USER));
        const Series *system = case_series(item, metric_name(METRIC_SYSTEM));
        if (user && system) {
            add_sums(arena, item, user, system, sliced, &values);
        }
    } else if (metric_is(values.metric, METRIC_SIZE) && item->program_bytes > 0) {
        EACH (sample, &item->samples) {
            if (is_counted(sample, sliced)) {
                series_add(arena, &values, sample->round, item->program_bytes);
            }
        }
    }
    return values;
}

Series case_values(Arena *arena, const Case *item, const char *name) {
    return values_of(arena, item, name, false);
}

Series case_sliced_values(Arena *arena, const Case *item, const char *name) {
    return values_of(arena, item, name, true);
}

const char *case_qualified_name(Arena *arena, const Case *item) {
    return item->qualifier ? text_printf(arena, "%s (%s)", item->name, item->qualifier)
                           : item->name;
}

size_t case_counted_samples(const Case *item) {
    size_t count = 0;
    EACH (sample, &item->samples) {
        count += is_counted(sample, false);
    }
    return count;
}

size_t case_layouts(const Case *item) {
    int32_t highest = 0;
    EACH (sample, &item->samples) {
        highest = !sample->failed && sample->layout > highest ? sample->layout : highest;
    }
    return (size_t)highest;
}

size_t case_failures(const Case *item) {
    size_t failures = 0;
    EACH (sample, &item->samples) {
        failures += sample->failed;
    }
    return failures;
}

size_t case_count_sliced(const Case *item) {
    size_t count = 0;
    EACH (sample, &item->samples) {
        count += is_counted(sample, true);
    }
    return count;
}

bool case_is_summary(const Case *item) {
    const Series *times = case_series_of(item, &built_in_metrics[METRIC_WALL]);
    return times && times->reported;
}
