/* How far the current code has come from the baseline, and on what evidence. */
#ifndef ANALYSIS_PROGRESS_H
#define ANALYSIS_PROGRESS_H

#include "analysis/comparison.h"

typedef struct {
    const char *name;
    Estimate speedup;
} CaseGain;

typedef LIST(CaseGain) CaseGainList;

/* What is left of a comparison once its samples are let go. */
typedef struct {
    int64_t after_id; /* 0 when there was no comparison */
    bool controlled;
    Estimate speedup;
    Verdict verdict;
    bool output_changed;
    double total_ratio;
    int64_t tail_id;    /* the run on which a tail weighs, or 0 */
    CaseGainList cases; /* those that count */
    const Metric *metric;
    double threshold;
} Step;

typedef LIST(Step) StepList;

typedef enum {
    BASIS_NONE, /* there is no run but the baseline, or nothing in common to compare */
    BASIS_CONTROLLED,
    BASIS_CHAINED,
    BASIS_APART,
} Basis;

extern const char *const basis_names[4]; /* the first is NULL */

typedef struct {
    const Run *baseline; /* both have their samples; NULL when there is none */
    const Run *current;
    const Metric *metric; /* that the current run is judged by */
    Basis basis;
    Estimate speedup; /* not widened by drift */
    Verdict verdict;
    double threshold; /* of a chain, the finest of its steps' */
    Drift drift;      /* a factor of 1 unless measured apart */
    bool unchanged;   /* the code is the baseline's, so any difference is noise */
    CaseGainList cases;
    StringList cases_left_out;    /* that only some steps of the chain measured */
    StepList steps;               /* the controlled runs that the speedup rests on */
    const Comparison *comparison; /* unless chained */
    const Comparison *tried;      /* the same, even if none of its cases counts */
} Progress;

Step step_of(Arena *arena, const Comparison *comparison);

/* With nothing compared yet. Either run may be NULL. */
Progress progress_start(Arena *arena, const Run *baseline, const Run *current);
/* From a run of the current code against a control of the baseline's, or from the two runs. */
void progress_compare(Arena *arena, Progress *progress, const Comparison *comparison);
/* From controlled steps that lead from the baseline to the current code. */
void progress_chain(Arena *arena, Progress *progress, const StepList *steps);

/* The speedup of one case, or with NULL of all, or else its gain; NaN when it has neither. */
Estimate progress_speedup(const Progress *progress, const char *case_name);
/* Whether a run against the baseline could replace a speedup measured apart or chained. */
bool progress_can_be_confirmed(const Progress *progress);

/* The run whose values stand for a side. Under a control, both are of the same rounds. */
const Run *progress_side(const Progress *progress, bool is_baseline);
/* Of one execution of each case that counts. `run` is one of the two sides. */
double progress_total(const Progress *progress, const Run *run, size_t *cases);

typedef struct {
    const char *name;
    double baseline;
    double current;
    Estimate speedup;
} CaseMedians;

typedef LIST(CaseMedians) CaseMediansList;

/* Each case of the current run, which must exist. */
CaseMediansList progress_case_medians(Arena *arena, const Progress *progress);

#define INSTANT_NS 1e8

/* How a wait feels. Each later class ends at ten times the one before. */
typedef enum {
    RESPONSE_UNKNOWN,
    RESPONSE_INSTANT,
    RESPONSE_BRIEF,
    RESPONSE_SLOW,
    RESPONSE_LONG,
} Response;

Response response_of(double ns);

#endif
