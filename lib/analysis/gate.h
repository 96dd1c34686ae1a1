/* Whether benchmarks pass `check`. A case fails only when its whole interval lies beyond its limit.
 * What cannot be judged never passes, and whatever passes without being judged has a reason. */
#ifndef ANALYSIS_GATE_H
#define ANALYSIS_GATE_H

#include "analysis/goals.h"
#include "analysis/region_times.h"
#include "model/gate_rules.h"
#include "model/shard_check.h"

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

/* A benchmark, or those of its cases that one shard had. */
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
    ErrorKind problem_kind;

    int64_t shard;     /* that measured it; 0 without shards */
    bool is_split;     /* so other entries may have other cases of the benchmark */
    bool has_nothing;  /* other shards have them all, so it is no entry of the gate */
    const Run *gone;   /* cases that the base alone has, where this entry has no others */
    bool others_count; /* some other entry has a case that can be compared, or may have */

    GateResult result; /* these are set by gate_add */
    LIST(GateCase) cases;
    LIST(GateReason) reasons;
    MetricChangeList costs; /* these two fail nothing */
    RegionChangeList slower_regions;
} GateEntry;

/* From the best to the worst. */
typedef enum {
    SHARD_PRESENT,
    SHARD_OF_OTHER_TERMS,
    SHARD_OF_OTHER_BASE,
    SHARD_OF_OTHER_EDITS,
    SHARD_OF_OTHER_COMMIT,
    SHARD_MISSING,
} ShardState;

typedef struct {
    int64_t index;
    ShardState state;
    const ShardCheck *check; /* NULL when it is missing */
} GateShard;

typedef struct {
    GateRules rules;
    const char *base; /* the commit of a revision that is measured; else NULL */
    bool base_has_file;
    const char *base_unreadable; /* why its benchbook.json could not be read */
    bool trailers_are_cut;       /* by the end of a shallow clone */
    FileChangeList changes;      /* to benchbook.json since the base */
    Shard shard;                 /* with --shard */
    LIST(GateShard) shards;      /* with --shards */
    int64_t shards_on_record;    /* where none is present: how many this commit has, or 0 */
    LIST(GateEntry) entries;     /* those of one benchmark follow each other */
    GateResult result;           /* passed, undecided, unjudged or failed */
} Gate;

void gate_add(Arena *arena, Gate *gate, GateEntry entry);
/* Unless it is present, the gate cannot pass. */
void gate_add_shard(Arena *arena, Gate *gate, GateShard shard);

/* All the entries of one benchmark. */
typedef struct {
    LIST(const GateEntry) entries;
    GateResult result;
    bool is_untouched;
} GateBenchmark;

typedef LIST(GateBenchmark) GateBenchmarkList;

GateBenchmarkList gate_benchmarks(Arena *arena, const Gate *gate);
/* Whether a case of it needs naming. */
bool gate_entry_has_several(const GateEntry *entry);

#endif
