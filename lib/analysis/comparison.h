/* Two runs, judged. docs/statistics.md has the method. Unknown figures are NaN. */
#ifndef ANALYSIS_COMPARISON_H
#define ANALYSIS_COMPARISON_H

#include "model/run.h"
#include "stats/summary.h"
#include "stats/verdict.h"

typedef enum {
    DRIFT_DEFAULT,
    DRIFT_GIVEN,
    DRIFT_LEARNED,
} DriftSource;

/* The factor by which the machine alone may have moved between two runs measured apart. */
typedef struct {
    double factor;
    DriftSource source;
    size_t runs; /* that it was learned from */
} Drift;

/* A case that both runs have. */
typedef struct {
    const char *name;
    const Case *before;
    const Case *after;
    Summary before_wall; /* of the successful samples, or as another tool reported it */
    Summary after_wall;
    const char *left_out; /* why it has no verdict and no part in the overall figures, or NULL */
    Estimate speedup;
    double p;           /* only for runs measured apart */
    Verdict verdict;    /* VERDICT_NONE when left out */
    size_t pairs;       /* only for controlled runs, like the next */
    double total_ratio; /* total time before over total time after, in the paired rounds */
} CaseComparison;

typedef struct {
    const Run *before;
    const Run *after;
    bool controlled;
    double alpha; /* of the overall interval; controlled cases share it among them */
    Drift drift;  /* only for runs measured apart */

    LIST(CaseComparison) cases; /* in the order of `after` */
    size_t counted;             /* how many of them are not left out */
    StringList only_before;     /* names of the cases that one side lacks */
    StringList only_after;

    Estimate speedup; /* overall: geometric over the counted cases, not widened by drift */
    Verdict verdict;
    size_t rounds;      /* in which every counted case has a pair */
    double total_ratio; /* geometric over the cases' */
    bool tail;          /* the total time disagrees with the interval */
    bool output_changed;

    /* Set by comparison_test_hypothesis. */
    double expect;
    Outcome outcome;
    const char *withheld; /* why the outcome is not what the interval alone gives, or NULL */

    WarningList warnings; /* about the pair; each run's own are in Run.warnings */
} Comparison;

/* Whether the two were measured in the same rounds. */
bool runs_are_paired(const Run *left, const Run *right);
/* Whether code, definition and executable are all known to be equal. */
bool runs_are_identical(const Run *left, const Run *right);

/* Both runs need their samples. Works in memory of its own; only the result is in `arena`. */
Comparison *comparison_new(Arena *arena, const Run *before, const Run *after, Drift drift);
/* Sets the outcome. `expect` may be NaN. */
void comparison_test_hypothesis(Arena *arena, Comparison *comparison, double expect);
/* The interval that a verdict must hold for: for runs measured apart, widened by the drift. */
Estimate comparison_allowing_drift(const Comparison *comparison, Estimate speedup);

/* A case's times, as in CaseComparison. Where a tool reported no median, its nearest stands in. */
Summary case_wall_summary(const Case *item);
/* The overall ratio of before to after in the sum of these metrics (a mask of 1U << metric), judged
 * like the time. Costs as much again as the comparison. */
Estimate comparison_of_metrics(const Comparison *comparison, unsigned metrics);

Drift drift_default(void);
/* From a fraction: 0.1 allows 10%. */
Drift drift_given(double fraction);

#endif
