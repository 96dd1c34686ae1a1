/* What a column holds, going by its heading alone, in any letter case and spelling. */
#ifndef IMPORT_TABLE_HEADING_H
#define IMPORT_TABLE_HEADING_H

#include "model/run.h"

typedef enum {
    HOLDS_UNKNOWN,
    HOLDS_WALL_TIME, /* "wall", "real", "elapsed" */
    HOLDS_TIME,      /* "time", "duration", or anything with a unit of time */
    HOLDS_METRIC,    /* another of a sample's metrics */
    HOLDS_MEDIAN,
    HOLDS_MEAN,
    HOLDS_MIN,
    HOLDS_MAX,
    HOLDS_STDDEV,
    HOLDS_CASE,
    HOLDS_PARAMETER,
    HOLDS_ROUND,
    HOLDS_SAMPLE_COUNT, /* behind a summary */
    HOLDS_UNIT,
    HOLDS_EXIT,
    HOLDS_SIGNAL,
    HOLDS_TIMED_OUT,
    HOLDS_FAILED,
    HOLDS_SLICED,
    HOLDS_SUCCEEDED,
    HOLDS_STATUS, /* "ok", "failed" */
    HOLDS_WARMUP,
    HOLDS_OTHER, /* known to be none of these: a date, a remark, a rate */
    HOLDS_COUNT,
} Holds;

typedef struct {
    const char *text;  /* as written; "" when there is none */
    const char *words; /* in lower case with one space between, and without the unit */
    Holds holds;
    BuiltIn metric;
    double unit;       /* nanoseconds, or bytes for memory; 0 when it names none */
    bool is_aggregate; /* "p95" or "total", which beside a mean is no sample */
    bool names_round;  /* "run 2" */
} Heading;

Heading heading_read(Arena *arena, const char *text);

#endif
