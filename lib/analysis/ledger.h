/* A benchmark's experiments in order, each reduced to a few figures, and what they add up to. */
#ifndef ANALYSIS_LEDGER_H
#define ANALYSIS_LEDGER_H

#include "analysis/goals.h"
#include "model/experiment.h"

typedef struct {
    const Experiment *experiment;
    Step step;
    Estimate
        allowing_drift; /* the step's speedup with the interval that an outcome must hold for */
    Outcome outcome;
    const char *withheld;   /* why the outcome is not what the interval gives, or NULL */
    const char *untested;   /* why it has a comparison and yet no outcome */
    const char *from_state; /* as in chain.h; NULL while untested */
    const char *to_state;
    const char *change; /* the files and settings that differ; NULL where unknown */
    const char *patch;  /* only for a page that shows it */
    bool patch_is_cut;  /* short, or left out, to keep the page small */
    NoteList notes;
    bool before_baseline; /* its run is the baseline, or was recorded before it */
} Entry;

typedef LIST(Entry) Ledger;

/* `comparison` is the experiment's, or NULL. Nothing in the entry points into it. */
Entry entry_of(Arena *arena, const Experiment *experiment, const Comparison *comparison);

/* The kept steps and how the predictions have fared ("kept" and "predictions" in JSON).
 * `needed` is the speedup that the goals still need, or NaN. */
void ledger_summary_section(Node *page, const Ledger *ledger, const Progress *progress,
                            double needed);
/* The speedup over the baseline from experiment to experiment, with the goals as lines. */
void ledger_chart(Node *page, const Ledger *ledger, const Progress *progress,
                  const GoalStatusList *goals);
/* "experiments" for programs, and a notebook page for each for people. Returns the table. */
Node *ledger_section(Node *page, const Ledger *ledger);

#endif
