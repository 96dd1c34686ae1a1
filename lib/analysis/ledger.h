/* A benchmark's experiments in order, each reduced to a few figures, and what they add up to. */
#ifndef ANALYSIS_LEDGER_H
#define ANALYSIS_LEDGER_H

#include "analysis/agreement.h"
#include "analysis/comparison_outcome.h"
#include "analysis/goals.h"
#include "analysis/profile_change.h"
#include "model/experiment.h"

typedef struct {
    const Experiment *experiment;
    Step step;
    Estimate allowing_drift; /* its speedup, with the interval that an outcome must hold for */
    Outcome outcome;
    Withheld withheld;
    Untested untested;      /* why it has a comparison and yet no outcome */
    const char *from_state; /* as in chain.h; NULL while untested */
    const char *to_state;
    const char *change; /* the files and settings that differ; NULL where unknown */
    const char *patch;  /* only for a page that shows it */
    bool patch_is_cut;  /* short, or left out, to keep the page small */
    NoteList notes;
    ReplicationList replications;
    MetricChangeList costs; /* limits not kept, and what else got worse: each with its worst case */
    bool before_baseline;   /* its run is the baseline, or was recorded before it */
    NewFinding memory_error; /* the first that memcheck found of the new code alone, if any */
} LedgerEntry;

typedef LIST(LedgerEntry) Ledger;

/* `comparison` is the experiment's, or NULL. Nothing in the entry points into it. */
LedgerEntry ledger_entry(Arena *arena, const Experiment *experiment, const Comparison *comparison);

/* The kept experiments since the baseline that have a speedup in the benchmark's metric. */
typedef struct {
    size_t count;
    size_t apart;    /* those measured without a control */
    size_t unproven; /* controlled, but with no gain shown */
    bool overlap;    /* two start from the same code, so their gains may not multiply */
    Estimate product;
    double geometric_mean;
} KeptSteps;

KeptSteps ledger_kept(const Ledger *ledger, const Progress *progress);
/* How many more average steps would give this speedup; NaN unless they clearly gain. */
double kept_steps_needed(const KeptSteps *kept, double speedup);

typedef struct {
    size_t tested;
    size_t outcomes[COUNT_OF(outcome_names)];
    size_t decided;
    double measured_over_predicted; /* the geometric mean over the decided */
} Predictions;

Predictions ledger_predictions(const Ledger *ledger);

/* Speedups over the baseline. An experiment stands at its own speedup times the level of the code
 * that it started from. */
typedef struct {
    size_t entry;     /* its index in the ledger */
    Estimate reached; /* by the experiment */
    double kept;      /* by the code once it was decided */
} Level;

typedef LIST(Level) LevelList;

/* Of the experiments since the baseline that have a speedup in the benchmark's metric. */
LevelList ledger_levels(Arena *arena, const Ledger *ledger, const Progress *progress);
/* The level at which a goal for the whole benchmark is met; NaN for any other. */
double goal_level(const GoalStatus *status, const Progress *progress);

#endif
