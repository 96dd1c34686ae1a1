/* What Google Benchmark's JSON shares with its text and CSV. */
#ifndef IMPORT_GOOGLE_BENCHMARK_H
#define IMPORT_GOOGLE_BENCHMARK_H

#include "import/timings/reader.h"

/* Benchmarks can share a name; `instance` tells them apart. */
int google_case(RunReader *reader, const char *name, const char *instance, Case **item,
                Error *error);
/* Where an aggregate such as "mean" goes; NULL for one that is not kept. */
double *google_aggregate(Reported *reported, const char *aggregate);
/* Makes summaries of the cases that had aggregates alone. */
int google_finish(RunReader *reader, Error *error);

#endif
