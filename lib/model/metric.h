/* What is measured: its name, its unit and which way is better. */
#ifndef MODEL_METRIC_H
#define MODEL_METRIC_H

#include "base/arena.h"

#define UNIT_NS "ns" /* of every time */
#define UNIT_BYTES "bytes"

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
    BUILT_IN_COUNT,
} BuiltIn;

/* A built-in metric is always one of these, never a copy. */
extern const Metric built_in_metrics[BUILT_IN_COUNT];

static inline const char *metric_name(BuiltIn metric) {
    return built_in_metrics[metric].name;
}

/* NULL when no built-in metric has this name. */
const Metric *metric_built_in(const char *name);
/* These two copy their text. */
const Metric *metric_of_region(Arena *arena, const char *path);
/* It goes by the tool's name for it, with "counter:" in front where that names something else. */
const Metric *metric_of_counter(Arena *arena, const char *key, const char *unit);

#endif
