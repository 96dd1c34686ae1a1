#ifndef SESSION_BENCHMARK_H
#define SESSION_BENCHMARK_H

#include "model/experiment.h"
#include "model/gate_rules.h"
#include "session/control.h"

/* Measures one benchmark into the notebook, beside its control where it has one. `*run` is set once
 * a run is stored, even when the result is a failure. */
int benchmark_measure(Project *project, const Request *request, Run **run, Error *error);

/* What a run of a benchmark would measure, against what, and by which criteria. */
typedef struct {
    Code at; /* only with --at */
    const Experiment *experiment;
    bool has_before;
    OldState before;
    Criteria criteria;
} Outlook;

/* Refuses what such a run would refuse before it builds anything. */
int benchmark_foresee(Project *project, const Request *request, const Benchmark *benchmark,
                      Outlook *outlook, Error *error);

typedef struct {
    const char *name;
    const Definition *definition;
} MatrixSide;

typedef struct {
    const char *benchmark;
    MatrixSide reference; /* the "before" is defined so, unless it has a definition of its own */
    MatrixSide picked;
    int64_t picked_id; /* its run in the heats */
} Challenge;

/* As benchmark_measure, for the fresh rounds of a matrix. No definition is remembered. */
int benchmark_measure_challenge(Project *project, const Request *request,
                                const Challenge *challenge, Run **run, Error *error);

/* One try of `check` at one benchmark. */
typedef struct {
    const GateRules *rules; /* it measures until each case is clearly within or beyond its limit */
    bool may_skip_rounds;
    bool is_alone; /* without the base, but in a side, so that what failed there fails here */

    const char *benchmark; /* the results; these two are NULL if it failed before they were known */
    StringList cases;
    Run *run; /* with `skipped_rounds`, it has no samples and is not stored */
    bool skipped_rounds;
    bool owns_no_case;       /* that is the failure, as in Session */
    const Run *gone;         /* then the cases that the base alone has, or NULL; it is not stored */
    bool took_todays_build;  /* since the base's own failed */
    bool base_is_broken;     /* that is the failure, and nothing is stored */
    const char *broken_case; /* NULL unless one case showed it */
} GateTrial;

int benchmark_measure_for_gate(Project *project, const Request *request, GateTrial *trial,
                               Error *error);

#endif
