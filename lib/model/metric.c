#include "model/metric.h"

#include "base/text.h"

#include <string.h>

#define COUNTER_PREFIX "counter:"
#define RESULT_PREFIX "size:"

const Metric built_in_metrics[BUILT_IN_COUNT] = {
    [METRIC_WALL] = {"wall", UNIT_NS, "wall_ns"},
    [METRIC_USER] = {"user", UNIT_NS, "user_ns"},
    [METRIC_SYSTEM] = {"system", UNIT_NS, "sys_ns"},
    [METRIC_MAX_RSS] = {"rss", UNIT_BYTES, "max_rss_bytes"},
    [METRIC_MINOR_FAULTS] = {"minor-faults", NULL, "minor_faults"},
    [METRIC_MAJOR_FAULTS] = {"major-faults", NULL, "major_faults"},
    [METRIC_VOLUNTARY_SWITCHES] = {"voluntary-switches", NULL, "voluntary_switches"},
    [METRIC_INVOLUNTARY_SWITCHES] = {"involuntary-switches", NULL, "involuntary_switches"},
    [METRIC_CYCLES] = {"cycles", NULL, "cycles"},
    [METRIC_INSTRUCTIONS] = {"instructions", NULL, "instructions"},
    [METRIC_CPU] = {"cpu", UNIT_NS, "cpu_ns"},
    [METRIC_SIZE] = {"size", UNIT_BYTES, "size_bytes"},
};

const Metric server_cpu_metric = {"server-cpu", UNIT_NS, "server-cpu", .origin = ORIGIN_COUNTER};
const Metric server_rss_metric = {"server-rss", UNIT_BYTES, "server-rss", .origin = ORIGIN_COUNTER};

const Metric *metric_built_in(const char *name) {
    for (BuiltIn i = 0; i < BUILT_IN_COUNT; i++) {
        if (text_equal(built_in_metrics[i].name, name)) {
            return &built_in_metrics[i];
        }
    }
    return NULL;
}

/* The key is the end of the name. */
static Metric *metric_new(Arena *arena, MetricOrigin origin, const char *prefix, const char *key) {
    Metric *metric = NEW(arena, Metric);
    metric->name = text_printf(arena, "%s%s", prefix, key);
    metric->key = metric->name + strlen(prefix);
    metric->origin = origin;
    return metric;
}

const Metric *metric_of_region(Arena *arena, const char *path) {
    Metric *metric = metric_new(arena, ORIGIN_REGION, REGION_PREFIX, path);
    metric->unit = UNIT_NS;
    const char *last = strrchr(path, REGION_SEPARATOR);
    if (last && last > path) {
        metric->parent = text_copy_part(arena, path, (size_t)(last - path));
    }
    return metric;
}

const Metric *metric_of_figure(Arena *arena, const char *key, const char *unit, Better better) {
    bool is_taken = metric_built_in(key) || text_starts_with(key, REGION_PREFIX) ||
                    text_starts_with(key, COUNTER_PREFIX);
    Metric *metric = metric_new(arena, ORIGIN_COUNTER, is_taken ? COUNTER_PREFIX : "", key);
    metric->unit = text_copy(arena, unit);
    metric->better = better;
    return metric;
}

/* Harnesses name a cost for each operation, or a rate, by its unit. */
static Better direction_in_name(const char *name) {
    if (text_ends_with(name, "/op")) {
        return BETTER_LOWER;
    }
    bool is_rate = text_ends_with(name, "/s") || text_ends_with(name, "/sec") ||
                   text_ends_with(name, "_per_second");
    return is_rate ? BETTER_HIGHER : BETTER_UNKNOWN;
}

const Metric *metric_of_counter(Arena *arena, const char *key, const char *unit) {
    return metric_of_figure(arena, key, unit, direction_in_name(key));
}

const Metric *metric_of_result(Arena *arena, const char *path) {
    return metric_of_figure(arena, text_printf(arena, RESULT_PREFIX "%s", path), UNIT_BYTES,
                            BETTER_LOWER);
}

const Metric *metric_copy(Arena *arena, const Metric *metric) {
    if (metric->origin == ORIGIN_BUILT_IN) {
        return metric;
    }
    Metric *copy = NEW(arena, Metric);
    *copy = (Metric){text_copy(arena, metric->name),
                     text_copy(arena, metric->unit),
                     text_copy(arena, metric->key),
                     text_copy(arena, metric->parent),
                     metric->better,
                     metric->origin};
    return copy;
}

bool metric_is(const Metric *metric, BuiltIn built_in) {
    return metric == &built_in_metrics[built_in];
}

bool metric_is_time(const Metric *metric) {
    return text_equal(metric->unit, UNIT_NS);
}

bool metric_is_result_size(const Metric *metric) {
    return text_starts_with(metric->name, RESULT_PREFIX);
}

static bool is_peak_memory(const Metric *metric) {
    return metric_is(metric, METRIC_MAX_RSS) || text_equal(metric->name, server_rss_metric.name);
}

bool metric_is_counted(const Metric *metric) {
    return !metric_is_time(metric) && !is_peak_memory(metric);
}

bool metric_drifts(const Metric *metric) {
    return !is_peak_memory(metric) && !metric_is(metric, METRIC_INSTRUCTIONS) &&
           !metric_is(metric, METRIC_SIZE) && !metric_is_result_size(metric);
}

double metric_speedup_at_loss(const Metric *metric, double fraction) {
    return metric->better == BETTER_HIGHER ? 1 - fraction : 1 / (1 + fraction);
}
