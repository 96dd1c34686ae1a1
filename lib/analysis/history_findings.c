#include "analysis/history_findings.h"

#include <stdlib.h>

/* The share of a gradual change that may lie beyond each of the ends that are given for it. */
static const double trimmed_share = 0.1;

/* Points that flat spans join: `count` spans from `first`. */
typedef struct {
    const HistorySpan *first;
    size_t count;
} Stretch;

typedef LIST(Stretch) StretchList;

static size_t place_at(Stretch stretch, size_t point) {
    return point == 0 ? stretch.first->from : stretch.first[point - 1].to;
}

/* Between its highest and lowest points, without the level stretches at either end. */
static Stretch steepest_part(const Evidence *evidence, Stretch stretch) {
    SCOPED_ARENA(scratch);
    const Estimate *speedups = evidence_speedups(&scratch, evidence, stretch.first->from);
    double *levels = NEW_ARRAY(&scratch, double, stretch.count + 1);
    size_t lowest = 0;
    size_t highest = 0;
    for (size_t i = 0; i <= stretch.count; i++) {
        levels[i] = log(speedups[place_at(stretch, i)].value);
        lowest = levels[i] < levels[lowest] ? i : lowest;
        highest = levels[i] > levels[highest] ? i : highest;
    }
    size_t start = lowest < highest ? lowest : highest;
    size_t end = lowest < highest ? highest : lowest;
    double before = levels[start];
    double after = levels[end];
    double slack = trimmed_share * fabs(after - before);
    while (start + 1 < end && fabs(levels[start + 1] - before) <= slack) {
        start++;
    }
    while (start + 1 < end && fabs(levels[end - 1] - after) <= slack) {
        end--;
    }
    return (Stretch){stretch.first + start, end - start};
}

static int oldest_first(const void *left, const void *right) {
    return ((const GradualChange *)left)->from < ((const GradualChange *)right)->from ? -1 : 1;
}

static StretchList flat_stretches(Arena *arena, const HistorySpanList *spans) {
    StretchList stretches = {0};
    EACH (span, spans) {
        if (span->state != SPAN_FLAT) {
            continue;
        }
        if (stretches.count == 0 || span[-1].state != SPAN_FLAT) {
            LIST_ADD(arena, &stretches, (Stretch){span});
        }
        LIST_LAST(&stretches)->count++;
    }
    return stretches;
}

/* What lies before and after one may hold another, as when the code slows and then recovers. */
static void find_gradual(Arena *arena, const Evidence *evidence, Findings *findings) {
    SCOPED_ARENA(scratch);
    StretchList waiting = flat_stretches(&scratch, &findings->spans);
    for (size_t i = 0; i < waiting.count; i++) {
        Stretch whole = waiting.items[i];
        Stretch part = whole.count > 1 ? steepest_part(evidence, whole) : (Stretch){0};
        if (part.count < 2) {
            continue;
        }
        GradualChange change = {place_at(part, 0), place_at(part, part.count)};
        change.speedup = evidence_speedups(&scratch, evidence, change.from)[change.to];
        if (gain_differs(change.speedup, evidence->threshold)) {
            size_t before = (size_t)(part.first - whole.first);
            LIST_ADD(arena, &findings->gradual, change);
            LIST_ADD(&scratch, &waiting, (Stretch){whole.first, before});
            LIST_ADD(&scratch, &waiting,
                     (Stretch){part.first + part.count, whole.count - before - part.count});
        }
    }
    if (findings->gradual.count > 1) {
        qsort(findings->gradual.items, findings->gradual.count, sizeof(GradualChange),
              oldest_first);
    }
}

static void list_commits(Arena *arena, const Evidence *evidence, Findings *findings) {
    SCOPED_ARENA(scratch);
    const Estimate *speedups = NULL;
    size_t last = LIST_LAST(&findings->spans)->to;
    for (size_t place = findings->spans.items[0].from; place <= last; place++) {
        const CommitState *state = &evidence->states[place];
        if (state->is_measured) {
            speedups = speedups ? speedups : evidence_speedups(&scratch, evidence, place);
            LIST_ADD(arena, &findings->points, (HistoryPoint){place, speedups[place]});
        }
        if (state->failure) {
            LIST_ADD(arena, &findings->skipped, place);
        }
    }
}

static bool has_work(const HistorySpanList *spans) {
    EACH (span, spans) {
        if (span_is_pending(span)) {
            return true;
        }
    }
    return false;
}

Findings history_findings(Arena *arena, const Evidence *evidence, Shard shard) {
    Findings findings = {history_spans(arena, evidence, shard)};
    findings.is_complete = !has_work(&findings.spans);
    if (findings.spans.count > 0) {
        list_commits(arena, evidence, &findings);
        find_gradual(arena, evidence, &findings);
    }
    for (int64_t index = 1; !findings.is_complete && !shard.index && index <= shard.count;
         index++) {
        SCOPED_ARENA(scratch);
        HistorySpanList spans = history_spans(&scratch, evidence, (Shard){index, shard.count});
        if (has_work(&spans)) {
            LIST_ADD(arena, &findings.missing_shards, index);
        }
    }
    return findings;
}
