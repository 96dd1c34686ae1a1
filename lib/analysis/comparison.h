/* Two runs, their cases matched and judged in one metric. Unknown figures are NaN. */
#ifndef ANALYSIS_COMPARISON_H
#define ANALYSIS_COMPARISON_H

#include "analysis/drift.h"
#include "analysis/metric_change.h"

/* Another measurement of the same pair of code and definition, in the same experiment. */
typedef struct {
    int64_t run_id;
    bool forgotten;
    Outcome outcome;
} Attempt;

typedef enum {
    WITHHELD_NOT,
    WITHHELD_OUTPUT_CHANGED,
    WITHHELD_TAIL,         /* a typical round gains, but the total does not */
    WITHHELD_CONTRADICTED, /* by another attempt */
    WITHHELD_LIMIT_UNJUDGED,
} WithheldReason;

/* Why an outcome is not what the interval alone gives. */
typedef struct {
    WithheldReason reason;
    Outcome alone;
    double total_ratio;
    Attempt contradicting;
} Withheld;

typedef struct {
    const Run *before;
    const Run *after;
    const Metric *metric;
    bool controlled;
    double alpha;     /* of the overall interval; controlled cases share it among them */
    Drift drift;      /* only for runs measured apart */
    double threshold; /* of the judged metric; the others have the default */

    CaseComparisonList cases; /* in the order of `after` */
    size_t counted;           /* how many of them are not left out */
    StringList only_before;   /* names of the cases that one side lacks */
    StringList only_after;

    Estimate speedup;   /* overall: geometric over the counted cases, not widened by drift */
    Estimate gain;      /* as in CaseComparison */
    size_t rounds;      /* in which every counted case has a pair; with none, any case */
    double total_ratio; /* geometric over the cases' */
    Verdict verdict;
    bool tail;               /* the total disagrees with the interval */
    bool time_sliced;        /* the speedup is of sliced rounds, and the summaries of plain ones */
    bool exact;              /* in every counted case */
    MetricChangeList limits; /* one for each in the criteria of `after` */

    /* What a reader should know before trusting it. */
    size_t before_failures;
    size_t after_failures;
    Noise noise;
    StringList definition_changes; /* names of settings */
    MachineChangeList machine_changes;
    const Run *same_as; /* the run that shows that nothing changed, unless measuring did */
    bool self_timed;    /* a harness ran for a fixed time, and that is what the metric measures */
    const char *recorded_parameters; /* of the run that the control repeats, if not today's */
    const char *unfaithful; /* the code of a warning that the sides are not the user's program */
    bool output_changed;
    bool code_changed;    /* while either run was being measured */
    bool nothing_changed; /* both sides are the same code, definition and executable */
    bool not_rebuilt;     /* the source was edited, but both sides ran one stale executable */

    /* Set by comparison_test_hypothesis. */
    Outcome outcome;
    double expect;
    Withheld withheld;
    LIST(Attempt) other_attempts;
    bool experiment_is_open;
    bool metric_is_fixed; /* by the experiment, so that `run --judge` would not change it */
} Comparison;

/* Whether the two are sides of one session, and so were measured in the same rounds. */
bool runs_are_paired(const Run *left, const Run *right);
/* The same, with `control` as the session's reference side. */
bool run_is_control_of(const Run *control, const Run *run);
/* Whether code, definition and executable are all known to be equal. */
bool runs_are_identical(const Run *left, const Run *right);
/* The same, but a build need not give the same bytes twice. */
bool runs_are_attempts_at_one_change(const Run *left, const Run *right);

/* That of its session, or else the default. */
double run_threshold(const Run *run);

/* Both runs need their samples. Works in memory of its own; only the result is in `arena`. */
Comparison *comparison_new(Arena *arena, const Run *before, const Run *after, const Metric *metric,
                           Drift drift);
/* The figures alone, of two runs that are being measured in the same rounds. */
Comparison *comparison_in_progress(Arena *arena, const Run *control, const Run *after,
                                   const Metric *metric);
/* Sets nothing_changed if `after` is identical to this run, which must then outlive it. */
void comparison_check_unchanged(Comparison *comparison, const Run *original);
/* The factor that the judged metric must allow for: 1 with a control, or if it cannot drift. */
double comparison_drift_factor(const Comparison *comparison);
/* The interval that a verdict must hold for: for runs measured apart, widened by the drift. */
Estimate comparison_allowing_drift(const Comparison *comparison, Estimate speedup);
/* How far the widest of its intervals reaches from its estimate, as a fraction; infinite if one
 * is missing. */
double comparison_precision(const Comparison *comparison);
/* With a tail, the side on which a few bad executions weigh. */
const Run *comparison_tail_side(const Comparison *comparison);
/* The counted cases in another metric: an overall speedup, unknown unless they all have it, and a
 * verdict that allows for no drift. */
Overall comparison_in_metric(const Comparison *comparison, const Metric *metric);
/* The metrics that are neither judged nor limited, where both sides have them and it is known which
 * way is better. Regions are not among them. */
MetricChangeList comparison_other_metrics(Arena *arena, const Comparison *comparison);
/* The limits that are not kept, then the other metrics that clearly got worse in some case. Each
 * has only its worst case, and points to neither run. */
MetricChangeList comparison_costs(Arena *arena, const Comparison *comparison);

#endif
