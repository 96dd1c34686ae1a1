/* Which session a history needs next, and when that has measured enough. */
#ifndef ANALYSIS_HISTORY_SEARCH_H
#define ANALYSIS_HISTORY_SEARCH_H

#include "analysis/history_spans.h"

typedef struct {
    const Evidence *evidence;
    SpanState purpose;     /* one of those that need measuring */
    PlaceList sides;       /* oldest first */
    HistorySpanList spans; /* that it is to settle */
    size_t comparisons;    /* that share the level */
} HistoryTask;

/* False when this shard has nothing left to measure. A span that an earlier command left unclear
 * gets one more try. */
bool history_next_task(Arena *arena, const Evidence *evidence, Shard shard, HistoryTask *task);
/* Whether the rounds so far settle it. It has a run for each side, but for any that failed. */
bool history_task_is_settled(const HistoryTask *task, const RunList *runs);

#endif
