/* Whether benchmarks pass `check`. A case fails only when its whole interval lies beyond its limit.
 * What cannot be judged never passes, and whatever passes without being judged has a reason. */
#ifndef ANALYSIS_GATE_H
#define ANALYSIS_GATE_H

#include "analysis/goals.h"
#include "analysis/region_times.h"
#include "model/gate_rules.h"

/* From best to worst. All up to GATE_UNDECIDED pass. */
typedef enum {
    GATE_PASSED,
    GATE_MUTED,
    GATE_REMOVED,
    GATE_NEW,
    GATE_ACCEPTED,
    GATE_UNDECIDED, /* the interval spans the limit */
    GATE_UNJUDGED,
    GATE_FAILED,
} GateResult;

typedef struct {
    CaseComparison figures; /* NaN where a side lacks it, or nothing was measured */
    double limit;           /* infinite when it is muted */
    GateResult finding;     /* whether accepted or not; muted, against the call's limit */
    GateResult result;
    Verdict change; /* faster or slower where the whole interval is beyond the threshold */
} GateCase;

typedef enum {
    REASON_PROBLEM, /* the entry's */
    REASON_CASE,    /* against its limit */
    REASON_CASE_BROKEN,
    REASON_NO_CASE,
    REASON_NEW,
    REASON_REMOVED,
    REASON_CODE_CHANGED,
    REASON_NOT_REBUILT,
    REASON_SELF_TIMED,
    REASON_UNFAITHFUL,
    REASON_OUTPUT_CHANGED,
    REASON_GOAL,
    REASON_LIMIT,
} GateReasonKind;

/* Why an entry does not simply pass. */
typedef struct {
    GateReasonKind kind;
    GateResult result;
    const Acceptance *acceptance; /* with GATE_ACCEPTED */
    const GateCase *item;
    const Goal *goal;
    const MetricChange *limit;
} GateReason;

typedef struct {
    const char *name;
    GateRules rules;
    Run *run;                     /* NULL when there is none */
    const Comparison *comparison; /* likewise */
    const Run *alone;             /* of the cases that the base lacks; it may be `run` */
    const char *base_failure;     /* why the base lacks them; NULL if its file does */
    bool is_untouched;            /* so `run` has no samples */
    bool is_removed;
    bool took_todays_build; /* the base did, since its own failed */
    GoalStatusList goals;
    const char *problem; /* why it could not be measured or compared */

    GateResult result; /* these are set by gate_add */
    LIST(GateCase) cases;
    LIST(GateReason) reasons;
    MetricChangeList costs; /* these two fail nothing */
    RegionChangeList slower_regions;
} GateEntry;

typedef struct {
    GateRules rules;
    const char *base; /* the commit of a revision that is measured; else NULL */
    bool base_has_file;
    const char *base_unreadable; /* why its benchbook.json could not be read */
    bool trailers_are_cut;       /* by the end of a shallow clone */
    FileChangeList changes;      /* to benchbook.json since the base */
    LIST(GateEntry) entries;
    GateResult result; /* passed, undecided, unjudged or failed */
} Gate;

void gate_add(Arena *arena, Gate *gate, GateEntry entry);

#endif
