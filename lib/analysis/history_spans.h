/* Cuts a range at the commits that were measured, and says how each span between two of them
 * stands. It is derived from the evidence alone, so an interrupted search, a longer range and
 * merged shards need nothing of their own. docs/history.md has the rules. */
#ifndef ANALYSIS_HISTORY_SPANS_H
#define ANALYSIS_HISTORY_SPANS_H

#include "analysis/history_evidence.h"

enum {
    SURVEY_POINTS = 16, /* and the most sides of any session */
};

typedef LIST(size_t) PlaceList;

typedef enum {
    SPAN_TO_SURVEY, /* these four need measuring, in this order */
    SPAN_TO_REPEAT,
    SPAN_TO_SPLIT,
    SPAN_TO_CONFIRM,
    SPAN_FLAT,
    SPAN_STEP,
    SPAN_UNCLEAR,     /* after all its tries */
    SPAN_UNBUILDABLE, /* nothing in it that was tried can be measured, but for an end */
} SpanState;

typedef struct {
    size_t from;
    size_t to;
    SpanState state;
    PlaceList sides;   /* what to measure next; empty if nothing can be */
    const char *focus; /* the case that differs where all together do not, or NULL */
    Estimate gain;     /* in the focus, as far as it is known */
    bool is_suspect;   /* it differed, and has no commit left to try */
    bool is_new;       /* this very command has measured it */
    size_t confirmations;
    const CommitPair *latest; /* of a step, the pair that confirmed it; NULL without any */
} HistorySpan;

typedef LIST(HistorySpan) HistorySpanList;

/* Of this shard's part of the range, oldest first. A shard with no index is the whole range, as
 * that many shards survey it. The spans point into the evidence, until more is added. */
HistorySpanList history_spans(Arena *arena, const Evidence *evidence, Shard shard);
bool span_is_pending(const HistorySpan *span);

/* Beyond the threshold, and with its whole interval beyond half of it. */
bool gain_differs(Estimate gain, double threshold);
bool gain_is_flat(Estimate gain, double threshold);

#endif
