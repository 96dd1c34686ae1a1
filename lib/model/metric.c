#include "model/metric.h"

#include "base/text.h"

#include <string.h>

#define REGION_PREFIX "region:"
#define COUNTER_PREFIX "counter:"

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
};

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

const Metric *metric_of_counter(Arena *arena, const char *key, const char *unit) {
    bool is_taken = metric_built_in(key) || text_starts_with(key, REGION_PREFIX) ||
                    text_starts_with(key, COUNTER_PREFIX);
    Metric *metric = metric_new(arena, ORIGIN_COUNTER, is_taken ? COUNTER_PREFIX : "", key);
    metric->unit = text_copy(arena, unit);
    metric->better = BETTER_UNKNOWN;
    return metric;
}
