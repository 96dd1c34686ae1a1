#include "analysis/history_search.h"

enum {
    MOST_HALVINGS = 16
};

/* SPAN_FLAT for none. */
static SpanState need_of(const HistorySpan *span) {
    if (span->state == SPAN_UNCLEAR && span->sides.count > 0 && !span->is_new) {
        return span->is_suspect ? SPAN_TO_CONFIRM : SPAN_TO_REPEAT;
    }
    return span_is_pending(span) ? span->state : SPAN_FLAT;
}

static void add_span(Arena *arena, HistoryTask *task, const HistorySpan *span) {
    LIST_ADD(arena, &task->spans, *span);
    EACH (place, &span->sides) {
        if (task->sides.count == 0 || *LIST_LAST(&task->sides) != *place) {
            LIST_ADD(arena, &task->sides, *place);
        }
    }
}

/* The shards share the level equally, and the suspects their shard's. As for an experiment, it is
 * halved for each earlier attempt. */
static size_t share_level(const HistorySpanList *spans, const HistorySpan *suspect, Shard shard) {
    size_t suspects = 0;
    EACH (span, spans) {
        suspects += span->is_suspect || span->confirmations > 0;
    }
    size_t halvings =
        suspect->confirmations < MOST_HALVINGS ? suspect->confirmations : MOST_HALVINGS;
    return (suspects * (shard.count ? (size_t)shard.count : 1)) << halvings;
}

bool history_next_task(Arena *arena, const Evidence *evidence, Shard shard, HistoryTask *task) {
    HistorySpanList spans = history_spans(arena, evidence, shard);
    *task = (HistoryTask){evidence, SPAN_FLAT, .comparisons = 1};
    EACH (span, &spans) {
        task->purpose = need_of(span) < task->purpose ? need_of(span) : task->purpose;
    }
    if (task->purpose == SPAN_FLAT) {
        return false;
    }
    EACH (span, &spans) {
        bool may_join = task->purpose == SPAN_TO_REPEAT &&
                        task->sides.count + span->sides.count <= SURVEY_POINTS;
        if (need_of(span) == task->purpose && (task->spans.count == 0 || may_join)) {
            add_span(arena, task, span);
        }
    }
    if (task->purpose == SPAN_TO_CONFIRM) {
        task->comparisons = share_level(&spans, task->spans.items, shard);
    }
    return true;
}

static bool is_clear(const HistoryTask *task, const CommitPair *pair, const char *case_name) {
    const CommitChange *change = commit_pair_change(pair, case_name);
    if (!change) {
        return true;
    }
    double threshold = task->evidence->threshold;
    Estimate gain = task->purpose == SPAN_TO_CONFIRM
                        ? change->gain
                        : evidence_pool(task->evidence, pair->from, pair->to, case_name, pair);
    return gain_differs(gain, threshold) || gain_is_flat(gain, threshold);
}

static bool neighbours_are_settled(const HistoryTask *task, const Run *older, const Run *newer) {
    SCOPED_ARENA(scratch);
    CommitPair pair = commit_pair_of(&scratch, older, newer);
    map_find(&task->evidence->places, older->code.commit, &pair.from);
    map_find(&task->evidence->places, newer->code.commit, &pair.to);
    EACH (span, &task->spans) {
        if (span->from <= pair.from && pair.to <= span->to) {
            return is_clear(task, &pair, span->focus);
        }
    }
    return true;
}

bool history_task_is_settled(const HistoryTask *task, const RunList *runs) {
    for (size_t i = 1; i < runs->count; i++) {
        if (!neighbours_are_settled(task, runs->items[i - 1], runs->items[i])) {
            return false;
        }
    }
    return true;
}
