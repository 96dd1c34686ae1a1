/* What a history has found so far. */
#ifndef ANALYSIS_HISTORY_FINDINGS_H
#define ANALYSIS_HISTORY_FINDINGS_H

#include "analysis/history_spans.h"

typedef struct {
    size_t place;
    Estimate speedup; /* against the first point; unknown beyond a gap */
} HistoryPoint;

/* A change beyond the threshold, over spans that are each within it. */
typedef struct {
    size_t from;
    size_t to;
    Estimate speedup;
} GradualChange;

/* All are oldest first. */
typedef struct {
    HistorySpanList spans; /* none for a shard that has no work */
    LIST(HistoryPoint) points;
    LIST(GradualChange) gradual;
    PlaceList skipped;
    bool is_complete;
    IdList missing_shards; /* that still have work */
} Findings;

/* `shard` is as for history_spans. */
Findings history_findings(Arena *arena, const Evidence *evidence, Shard shard);

#endif
