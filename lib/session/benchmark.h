#ifndef SESSION_BENCHMARK_H
#define SESSION_BENCHMARK_H

#include "model/run.h"
#include "session/request.h"

/* Measures one benchmark into the notebook, beside its control where it has one. `*run` is set once
 * a run is stored, even when the result is a failure. */
int benchmark_measure(Project *project, const Request *request, Run **run, Error *error);

#endif
