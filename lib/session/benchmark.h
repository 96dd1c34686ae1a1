#ifndef SESSION_BENCHMARK_H
#define SESSION_BENCHMARK_H

#include "model/gate_rules.h"
#include "model/run.h"
#include "session/request.h"

/* Measures one benchmark into the notebook, beside its control where it has one. `*run` is set once
 * a run is stored, even when the result is a failure. */
int benchmark_measure(Project *project, const Request *request, Run **run, Error *error);

/* One try of `check` at one benchmark. */
typedef struct {
    const GateRules *rules; /* it measures until each case is clearly within or beyond its limit */
    bool may_skip_rounds;
    bool is_alone; /* without the base, but in a side, so that what failed there fails here */

    const char *benchmark; /* the results; these two are NULL if it failed before they were known */
    StringList cases;
    Run *run; /* with `skipped_rounds`, it has no samples and is not stored */
    bool skipped_rounds;
    bool took_todays_build;  /* since the base's own failed */
    bool base_is_broken;     /* that is the failure, and nothing is stored */
    const char *broken_case; /* NULL unless one case showed it */
} GateTrial;

int benchmark_measure_for_gate(Project *project, const Request *request, GateTrial *trial,
                               Error *error);

#endif
