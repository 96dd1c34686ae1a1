/* What is measured: its name, its unit and which way is better. */
#ifndef MODEL_METRIC_H
#define MODEL_METRIC_H

#include "base/arena.h"

#include <stdbool.h>

#define UNIT_NS "ns" /* of every time */
#define UNIT_BYTES "bytes"
#define REGION_PREFIX "region:"

/* A region's key is its path from the outermost region: "solve;lookup". */
enum {
    REGION_SEPARATOR = ';'
};

typedef enum {
    BETTER_LOWER,
    BETTER_HIGHER,
    BETTER_UNKNOWN,
} Better;

typedef enum {
    ORIGIN_BUILT_IN,
    ORIGIN_REGION,  /* a part of the program that reported its own time */
    ORIGIN_COUNTER, /* a figure that another tool gave beside its times: Go's allocs/op */
} MetricOrigin;

typedef struct {
    const char *name; /* as users give it: "wall", "region:parse", "allocs/op" */
    const char *unit; /* NULL for a count, or when the name says it */
    /* In JSON, CSV and the notebook: "wall_ns", a region's path, the tool's name for a counter. */
    const char *key;
    const char *parent; /* the key of the region that a region ran inside */
    Better better;
    MetricOrigin origin;
} Metric;

typedef enum {
    METRIC_WALL,
    METRIC_USER,
    METRIC_SYSTEM,
    METRIC_MAX_RSS,
    METRIC_MINOR_FAULTS,
    METRIC_MAJOR_FAULTS,
    METRIC_VOLUNTARY_SWITCHES,
    METRIC_INVOLUNTARY_SWITCHES,
    METRIC_CYCLES, /* in user code only, like the instructions */
    METRIC_INSTRUCTIONS,
    METRIC_COUNT,              /* of those above, which are read off each execution */
    METRIC_CPU = METRIC_COUNT, /* derived: user + system */
    METRIC_SIZE,               /* of the executable */
    BUILT_IN_COUNT,
} BuiltIn;

/* A built-in metric is always one of these, never a copy. */
extern const Metric built_in_metrics[BUILT_IN_COUNT];

/* Of a side's server, during one execution of its load. */
extern const Metric server_cpu_metric;
extern const Metric server_rss_metric;

static inline const char *metric_name(BuiltIn metric) {
    return built_in_metrics[metric].name;
}

/* NULL when no built-in metric has this name. */
const Metric *metric_built_in(const char *name);
/* These two copy their text. */
const Metric *metric_of_region(Arena *arena, const char *path);
/* It goes by the tool's name for it, with "counter:" in front where that names something else. */
const Metric *metric_of_counter(Arena *arena, const char *key, const char *unit);
/* The same, for one whose direction is known. */
const Metric *metric_of_figure(Arena *arena, const char *key, const char *unit, Better better);
/* "size:PATH", of a file or folder that the command writes. */
const Metric *metric_of_result(Arena *arena, const char *path);
/* One that lasts as long as `arena`. */
const Metric *metric_copy(Arena *arena, const Metric *metric);

bool metric_is(const Metric *metric, BuiltIn built_in);
bool metric_is_time(const Metric *metric);
bool metric_is_result_size(const Metric *metric);
/* Whether its values are counted, so that zero is a value and equal values are no coincidence. Not
 * so a time or peak memory, which only a coarse clock or the size of a page makes equal. */
bool metric_is_counted(const Metric *metric);
/* Whether it moves with the machine's speed. A figure of unknown kind may. */
bool metric_drifts(const Metric *metric);
/* The speedup at which it has got worse by this fraction. */
double metric_speedup_at_loss(const Metric *metric, double fraction);

#endif
