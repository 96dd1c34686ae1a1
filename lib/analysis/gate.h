/* Whether benchmarks pass `check`. A case fails only when its whole interval lies beyond the limit,
 * and what cannot be judged never passes. */
#ifndef ANALYSIS_GATE_H
#define ANALYSIS_GATE_H

#include "analysis/comparison.h"
#include "analysis/goals.h"

/* From best to worst; the worst of the parts is the result of the whole. */
typedef enum {
    GATE_PASSED,
    GATE_UNDECIDED, /* the interval spans the limit, which passes */
    GATE_UNJUDGED,
    GATE_FAILED,
} GateResult;

typedef enum {
    REASON_PROBLEM, /* the entry's */
    REASON_CASES,   /* these cases have this result against the limit */
    REASON_CASES_BROKEN,
    REASON_NO_CASE,
    REASON_CODE_CHANGED,
    REASON_SELF_TIMED,
    REASON_NOT_REBUILT,
    REASON_UNFAITHFUL,
    REASON_OUTPUT_CHANGED,
    REASON_GOAL,
    REASON_LIMIT,
} GateReasonKind;

/* Why an entry does not simply pass. */
typedef struct {
    GateReasonKind kind;
    GateResult result;
    StringList cases;
    const Goal *goal;
    const MetricChange *limit;
} GateReason;

typedef struct {
    const char *name;
    const Run *run;               /* NULL when there is none */
    const Comparison *comparison; /* likewise */
    GoalStatusList goals;
    const char *problem; /* why it could not be measured or compared */

    GateResult result; /* these two are set by gate_add */
    LIST(GateReason) reasons;
} GateEntry;

typedef struct {
    double max_slowdown; /* a fraction */
    LIST(GateEntry) entries;
    GateResult result;
} Gate;

void gate_add(Arena *arena, Gate *gate, GateEntry entry);
GateResult gate_judge_case(const Gate *gate, const Comparison *comparison,
                           const CaseComparison *item);

#endif
