/* What JMH's JSON shares with its text and CSV. */
#ifndef IMPORT_JMH_H
#define IMPORT_JMH_H

#include "import/timings/reader.h"

typedef struct {
    double ns; /* 0 when it is neither a time nor a rate */
    bool is_rate;
} ScoreUnit;

ScoreUnit jmh_score_unit(const char *text);
/* NaN for a rate of 0. */
double jmh_score_ns(double score, ScoreUnit unit);
/* "a.B.c/len=64", from sorted parameters. */
const char *jmh_case_name(Arena *arena, const char *benchmark, const StringList *parameters);
/* The name of a secondary metric, without the "method·" of old versions. */
const char *jmh_metric_name(const char *label);
/* Whether that name is a percentile, such as "p0.99". */
bool jmh_is_percentile(const char *name);

#endif
