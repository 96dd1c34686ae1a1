/* Measures ready sites into the notebook: paces the rounds, saves as they go, and settles each
 * run's status. Samples that cannot be stored go to a file instead. */
#ifndef CLI_MEASURING_SESSION_H
#define CLI_MEASURING_SESSION_H

#include "cli/measuring/site.h"
#include "db/benchmarks.h"
#include "db/recorder.h"

/* -n, --budget, --seed and --label, which are never remembered. */
typedef struct {
    size_t count;     /* 0 when not given */
    double budget_ns; /* likewise */
    uint64_t seed;
    const char *label;
} Sampling;

typedef struct {
    Site *site;
    Run *run;
    const char *title;
} Entrant;

typedef struct {
    Yard *yard;
    Sampling sampling;
    StoppingAim aim;
    LIST(Entrant) entrants;     /* with several, the first is the others' control */
    const Run *earlier;         /* see Side */
    const Benchmark *benchmark; /* to remember; NULL for none */
    /* May veto the rounds once the sides have warmed up. */
    int (*check_sides)(void *context, Error *error);
    void *check_context;
    /* A failure before the first whole round, other than of --verify, leaves no record. */
    bool is_tentative;

    bool stored; /* the result: the runs are in the notebook, complete or not */
} Session;

int sampling_read(Context *context, Sampling *sampling, Error *error);
int session_measure(Session *session, Error *error);

#endif
