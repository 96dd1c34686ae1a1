/* A case: its executions, and a series for each metric that was measured in them. */
#ifndef MODEL_CASE_H
#define MODEL_CASE_H

#include "base/map.h"
#include "model/series.h"

enum {
    NO_EXIT = -1,
    LAYOUTS_IN_BLOCK = 4, /* the first block is layouts 1 to 4 */
    LAYOUT_AS_BUILT = -1, /* taken beside the layouts, and in no statistic of theirs */
};

/* How one execution ended. What was measured in it is in the case's series, under its round. */
typedef struct {
    int32_t round;  /* from 1, rising within a case; equal rounds of paired runs form a pair */
    int16_t exit;   /* NO_EXIT after a signal, or when the source does not say */
    uint8_t signal; /* 0 for none */
    bool timed_out : 1;
    bool failed : 1; /* kept, but in no statistic */
    bool sliced : 1; /* it took turns with the other sides, so it is good only for a ratio */
    int32_t layout;  /* of the code in memory, from 1; 0 in a run that has none */
} Sample;

/* One execution on its way into or out of a case, as a row of the built-in metrics. */
typedef struct {
    double metrics[METRIC_COUNT]; /* NaN where unknown */
    Sample sample;
} Reading;

typedef enum {
    OUTPUT_UNCHECKED,   /* there was no other side to check against, or the check is off */
    OUTPUT_SAME,        /* as the control's */
    OUTPUT_CHANGED,     /* from the control's, and each side repeats its own */
    OUTPUT_UNCHECKABLE, /* one side varies by itself, or there was no warm-up */
} OutputState;

extern const char *const output_state_names[4];

typedef struct {
    const char *name;      /* distinct within the run */
    const char *qualifier; /* left off an imported name that is distinct without it: Go's package */
    const char *input;     /* the name of one of the run's inputs */
    StringList parameters; /* NAME=VALUE */
    double work;           /* per execution */
    const char *work_unit; /* NULL is bytes */
    double tick_ns;        /* the clock's resolution where it is coarse, else NaN */
    double program_bytes;  /* the size of its run's executable; not above 0 where unknown */
    const char *skipped;   /* why the source has no times for it */
    const char *output_sha256;
    OutputState output;
    LIST(Sample) samples;
    LIST(Series) series; /* in the order first seen; add to it only with case_series_for */
    Map series_indexes;  /* by name, once there are many */
} Case;

/* A successful execution with nothing else known. */
Reading reading_of_time(int32_t round, double wall_ns);
/* Adds its sample, and each known value to its series. */
void case_add_reading(Arena *arena, Case *item, const Reading *reading);
/* The reverse, for the sample at `index`. */
Reading case_reading(const Case *item, size_t index);

/* The series as recorded; NULL when there is none, as for a derived metric. Counters can share a
 * name and differ in unit: this gives the first. Pointers hold until the next series is added. */
Series *case_series(const Case *item, const char *name);
/* The one with this name and unit, for a metric that may be another case's; or NULL. */
Series *case_series_of(const Case *item, const Metric *metric);
/* The same, added if it is new. `metric` must last as long as the case. */
Series *case_series_for(Arena *arena, Case *item, const Metric *metric);
size_t case_count_series(const Case *item, MetricOrigin origin);

/* What statistics are made of: a new series of the metric's known values in the successful
 * executions that ran alone, with the tool's summary if there is one. It serves derived metrics
 * too. With an unknown name it is empty and its metric is NULL. The values may be sorted in place
 * by a caller that has no more use for their rounds. */
Series case_values(Arena *arena, const Case *item, const char *name);
/* The same of the sliced executions. */
Series case_sliced_values(Arena *arena, const Case *item, const char *name);

/* "BenchmarkJoin (example.com/demo)", as a file that repeats the name would have it. */
const char *case_qualified_name(Arena *arena, const Case *item);
/* How many samples are in case_values. */
size_t case_counted_samples(const Case *item);
/* How many layouts of the code it was measured in; 0 if only as built. */
size_t case_layouts(const Case *item);
size_t case_failures(const Case *item);
/* How many of its successful executions were sliced. */
size_t case_count_sliced(const Case *item);
/* Whether a tool's summary of the times stands in place of samples. */
bool case_is_summary(const Case *item);

#endif
