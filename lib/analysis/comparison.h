/* Two runs, judged. docs/statistics.md has the method. Unknown figures are NaN. */
#ifndef ANALYSIS_COMPARISON_H
#define ANALYSIS_COMPARISON_H

#include "analysis/drift.h"
#include "model/run.h"
#include "stats/summary.h"
#include "stats/verdict.h"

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

/* Another measurement of the same pair of code and definition, in the same experiment. */
typedef struct {
    int64_t run_id;
    bool forgotten;
    Outcome outcome;
} Attempt;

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
    size_t rounds;      /* in which every counted case has a pair; with none, any case */
    double total_ratio; /* geometric over the cases' */
    bool tail;          /* the total time disagrees with the interval */
    bool output_changed;
    bool nothing_changed; /* both sides are the same code, definition and executable */
    bool not_rebuilt;     /* the source was edited, but both sides ran one stale executable */
    const char *recorded_parameters; /* of the run that the control repeats, if not today's */

    /* Set by comparison_test_hypothesis. */
    double expect;
    Outcome outcome;
    const char *withheld; /* why the outcome is not what the interval alone gives, or NULL */
    LIST(Attempt) other_attempts;

    WarningList warnings; /* about the pair; each run's own are in Run.warnings */
} Comparison;

/* Whether the two were measured in the same rounds. */
bool runs_are_paired(const Run *left, const Run *right);
/* Whether code, definition and executable are all known to be equal. */
bool runs_are_identical(const Run *left, const Run *right);
/* The same, but a build need not give the same bytes twice. */
bool runs_are_attempts_at_one_change(const Run *left, const Run *right);

/* Both runs need their samples. Works in memory of its own; only the result is in `arena`. */
Comparison *comparison_new(Arena *arena, const Run *before, const Run *after, Drift drift);
/* The figures alone, of two runs that are being measured in the same rounds. */
Comparison *comparison_in_progress(Arena *arena, const Run *control, const Run *after);
/* Sets nothing_changed, with its warning, if `after` is identical to this run. */
void comparison_check_unchanged(Arena *arena, Comparison *comparison, const Run *original);
/* Sets the outcome, unless there is a reason below. `expect` may be NaN. */
void comparison_test_hypothesis(Arena *arena, Comparison *comparison, double expect);
/* Why it can test no hypothesis, such as "nothing has changed"; NULL when it can. */
const char *comparison_why_untested(const Comparison *comparison);
/* Lists the attempt, and withholds a decided outcome that it contradicts. */
void comparison_add_attempt(Arena *arena, Comparison *comparison, Attempt attempt);
/* Roughly how many rounds would settle a controlled result that is inconclusive; else NaN. */
double comparison_rounds_needed(const Comparison *comparison);
/* The interval that a verdict must hold for: for runs measured apart, widened by the drift. */
Estimate comparison_allowing_drift(const Comparison *comparison, Estimate speedup);

/* A case's times, as in CaseComparison. Where a tool reported no median, its nearest stands in. */
Summary case_wall_summary(const Case *item);
/* Warns when the middle half of a case's times is spread widely. */
void case_check_noise(Arena *arena, WarningList *warnings, const Run *run, const char *name,
                      const Summary *wall);
/* "r7", or the name of a result file that is not in the notebook. */
const char *run_display_name(Arena *arena, const Run *run);
/* The overall ratio of before to after in the sum of these metrics (a mask of 1U << metric), judged
 * like the time. Costs as much again as the comparison. */
Estimate comparison_of_metrics(const Comparison *comparison, unsigned metrics);

#endif
