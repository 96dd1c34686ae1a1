#include "analysis/history_spans.h"

#include "stats/verdict.h"

enum {
    MOST_TRIES = 3,
    MOST_CONFIRMATIONS = 2,
    MOST_FAILURES_IN_SPAN = 32, /* then those between two failures are taken to fail too */
};

/* A span of an earlier search serves this one unless it is this much longer than its own. */
static const double coarse_factor = 1.5;

typedef struct {
    Arena *arena;
    const Evidence *evidence;
    PlaceList grid; /* the evenly spaced commits of the whole range */
} Survey;

bool span_is_pending(const HistorySpan *span) {
    return span->state <= SPAN_TO_CONFIRM;
}

/* Beyond the threshold, and with its whole interval beyond `margin`. */
static bool is_beyond(Estimate gain, double threshold, double margin) {
    return (gain.value > 1 + threshold && gain.low > 1 + margin) ||
           (gain.value < 1 / (1 + threshold) && gain.high < 1 / (1 + margin));
}

bool gain_differs(Estimate gain, double threshold) {
    return is_beyond(gain, threshold, threshold / 2);
}

bool gain_is_flat(Estimate gain, double threshold) {
    return verdict_of(gain, threshold) == VERDICT_SAME;
}

static bool fails(const Survey *survey, size_t place) {
    return survey->evidence->states[place].failure != NULL;
}

/* The middle of the longest stretch of untried commits, or 0 if there is none. A stretch lies
 * beside an end that can be measured, unless `anywhere`. */
static size_t choose_probe(const Survey *survey, size_t from, size_t to, bool anywhere) {
    size_t probe = 0;
    size_t longest = 1;
    size_t start = from;
    for (size_t end = from + 1; end <= to; end++) {
        if (end < to && !fails(survey, end)) {
            continue;
        }
        if (end - start > longest && (anywhere || !fails(survey, start) || !fails(survey, end))) {
            longest = end - start;
            probe = start + longest / 2;
        }
        start = end;
    }
    return probe;
}

static size_t probe_within(const Survey *survey, const HistorySpan *span) {
    size_t failures = 0;
    for (size_t place = span->from; place < span->to; place++) {
        failures += fails(survey, place);
    }
    return choose_probe(survey, span->from, span->to, failures < MOST_FAILURES_IN_SPAN);
}

static void add_side(const Survey *survey, HistorySpan *span, size_t place) {
    if (!fails(survey, place)) {
        LIST_ADD(survey->arena, &span->sides, place);
    }
}

static void take_grid(const Survey *survey, HistorySpan *span) {
    span->sides = (PlaceList){0};
    add_side(survey, span, span->from);
    EACH (place, &survey->grid) {
        if (*place > span->from && *place < span->to) {
            add_side(survey, span, *place);
        }
    }
    add_side(survey, span, span->to);
}

/* Where only one commit is left, the search goes outwards from it, to where the failures begin. */
static void plan_gap(const Survey *survey, HistorySpan *span) {
    take_grid(survey, span);
    if (span->sides.count == 1) {
        size_t only = span->sides.items[0];
        size_t older = choose_probe(survey, span->from, only, false);
        size_t newer = older ? 0 : choose_probe(survey, only, span->to, false);
        if (older || newer) {
            span->sides.items[0] = older ? older : only;
            add_side(survey, span, older ? only : newer);
        }
    }
    span->state = span->sides.count > 1 ? SPAN_TO_SURVEY : SPAN_UNBUILDABLE;
}

static bool is_coarse(const Survey *survey, HistorySpan *span) {
    double spacing = (double)*LIST_LAST(&survey->grid) / (double)(survey->grid.count - 1);
    take_grid(survey, span);
    return span->sides.count > 2 && !fails(survey, span->from) && !fails(survey, span->to) &&
           (double)(span->to - span->from) > coarse_factor * spacing;
}

static void take_sides(const Survey *survey, HistorySpan *span, size_t probe, SpanState state) {
    span->sides = (PlaceList){0};
    span->state = SPAN_UNCLEAR;
    if (!fails(survey, span->from) && !fails(survey, span->to)) {
        add_side(survey, span, span->from);
        if (probe) {
            add_side(survey, span, probe);
        }
        add_side(survey, span, span->to);
        span->state = state;
    }
}

static bool joins(const CommitPair *pair, const HistorySpan *span) {
    return pair->from == span->from && pair->to == span->to;
}

/* One case of many can differ while their mean does not. */
static void choose_focus(const Evidence *evidence, HistorySpan *span) {
    double threshold = evidence->threshold;
    span->gain = evidence_pool(evidence, span->from, span->to, NULL, NULL);
    EACH (change, &span->latest->cases) {
        if (gain_differs(span->gain, threshold)) {
            return;
        }
        Estimate gain = evidence_pool(evidence, span->from, span->to, change->case_name, NULL);
        if (is_beyond(gain, threshold, 0)) {
            span->focus = change->case_name;
            span->gain = gain;
        }
    }
}

/* All cases together, else the first that does; NULL if the pair shows no step. */
static const CommitChange *step_shown_by(const CommitPair *pair, double threshold) {
    if (is_beyond(pair->overall.gain, threshold, 0)) {
        return &pair->overall;
    }
    EACH (change, &pair->cases) {
        if (gain_differs(change->gain, threshold)) {
            return change;
        }
    }
    return NULL;
}

/* On what confirmed the step, whatever raised the suspicion. */
static void refocus(HistorySpan *step, double threshold) {
    const CommitChange *shown = step_shown_by(step->latest, threshold);
    step->focus = shown->case_name;
    step->gain = shown->gain;
}

/* Only fresh rounds name a commit, and the latest that were clear decide. */
static bool settle_by_confirmation(const Evidence *evidence, HistorySpan *span) {
    const CommitPair *deciding = NULL;
    EACH (pair, &evidence->pairs) {
        if (!joins(pair, span) || !pair->confirms) {
            continue;
        }
        span->confirmations++;
        const CommitChange *change = commit_pair_change(pair, span->focus);
        bool is_step = step_shown_by(pair, evidence->threshold) != NULL;
        if (pair->is_complete &&
            (is_step || (change && gain_is_flat(change->gain, evidence->threshold)))) {
            deciding = pair;
            span->state = is_step ? SPAN_STEP : SPAN_FLAT;
        }
        span->gain = change && pair->is_complete ? change->gain : span->gain;
    }
    span->latest = deciding ? deciding : span->latest;
    if (deciding && span->state == SPAN_STEP) {
        refocus(span, evidence->threshold);
    }
    return deciding != NULL;
}

static size_t count_tries(const Evidence *evidence, const HistorySpan *span, bool confirming) {
    size_t tries = 0;
    EACH (pair, &evidence->pairs) {
        tries += joins(pair, span) && pair->is_complete && pair->confirms == confirming;
    }
    return tries;
}

static void judge_span(const Survey *survey, HistorySpan *span) {
    const Evidence *evidence = survey->evidence;
    double threshold = evidence->threshold;
    EACH (pair, &evidence->pairs) {
        span->is_new |= joins(pair, span) && pair->is_new;
    }
    choose_focus(evidence, span);
    Estimate gain = span->gain;
    size_t probe = probe_within(survey, span);
    if (!probe && settle_by_confirmation(evidence, span)) {
        return;
    }
    bool is_spent = count_tries(evidence, span, false) >= MOST_TRIES;
    if (gain_differs(gain, threshold) || (is_spent && is_beyond(gain, threshold, 0))) {
        span->is_suspect = !probe;
        bool gives_up = !probe && count_tries(evidence, span, true) >= MOST_CONFIRMATIONS;
        take_sides(survey, span, probe,
                   gives_up ? SPAN_UNCLEAR
                   : probe  ? SPAN_TO_SPLIT
                            : SPAN_TO_CONFIRM);
    } else if (gain_is_flat(gain, is_spent ? 2 * threshold : threshold)) {
        span->state = SPAN_FLAT;
    } else {
        take_sides(survey, span, 0, is_spent ? SPAN_UNCLEAR : SPAN_TO_REPEAT);
    }
}

/* The best way to a commit: the fewest commits in gaps, then the most confirmed pairs of a commit
 * and its parent, then the shortest spans. */
typedef struct {
    size_t in_gaps;
    size_t confirmed;
    double squares;
    const CommitPair *last; /* NULL for one step through a gap */
} Way;

static bool is_as_good(const Way *way, const Way *other) {
    if (way->in_gaps != other->in_gaps) {
        return way->in_gaps < other->in_gaps;
    }
    return way->confirmed != other->confirmed ? way->confirmed > other->confirmed
                                              : way->squares <= other->squares;
}

static Way *find_ways(Arena *arena, const Evidence *evidence, size_t first, size_t last) {
    Way *ways = NEW_ARRAY(arena, Way, last + 1);
    for (size_t place = first + 1; place <= last; place++) {
        Way *best = &ways[place];
        *best = ways[place - 1];
        best->in_gaps++;
        best->last = NULL;
        for (size_t i = 0; evidence->states[place].is_measured && i < evidence->pairs.count; i++) {
            const CommitPair *pair = &evidence->pairs.items[i];
            if (pair->to != place || pair->from < first) {
                continue;
            }
            Way way = ways[pair->from];
            way.confirmed += pair->confirms && pair->from + 1 == place;
            way.squares += pow((double)(place - pair->from), 2);
            way.last = pair;
            *best = is_as_good(&way, best) ? way : *best;
        }
    }
    return ways;
}

static HistorySpanList cut_spans(const Survey *survey, size_t first, size_t last) {
    SCOPED_ARENA(scratch);
    const Way *ways = find_ways(&scratch, survey->evidence, first, last);
    HistorySpanList backwards = {0};
    for (size_t to = last; to > first; to = LIST_LAST(&backwards)->from) {
        HistorySpan span = {to, to, .gain = {NAN, NAN, NAN}, .latest = ways[to].last};
        while (span.from > first && !ways[span.from].last) {
            span.from--;
        }
        span.from = span.latest ? span.latest->from : span.from;
        if (!span.latest || is_coarse(survey, &span)) {
            plan_gap(survey, &span);
        } else {
            judge_span(survey, &span);
        }
        LIST_ADD(&scratch, &backwards, span);
    }
    HistorySpanList spans = {0};
    for (size_t i = backwards.count; i-- > 0;) {
        LIST_ADD(survey->arena, &spans, backwards.items[i]);
    }
    return spans;
}

/* A shard has the spans that start at its own points. So where the last of them ends in a commit
 * that fails, it goes on into the next shard's, which starts after that commit. */
HistorySpanList history_spans(Arena *arena, const Evidence *evidence, Shard shard) {
    size_t last = evidence->commits.count - 1;
    size_t gaps = shard.count >= SURVEY_POINTS ? (size_t)shard.count : SURVEY_POINTS - 1;
    gaps = gaps < last ? gaps : last;
    Survey survey = {arena, evidence};
    for (size_t i = 0; gaps > 0 && i <= gaps; i++) {
        LIST_ADD(arena, &survey.grid, i * last / gaps);
    }
    size_t start = shard.index ? (size_t)(shard.index - 1) * gaps / (size_t)shard.count : 0;
    size_t end = shard.index ? (size_t)shard.index * gaps / (size_t)shard.count : gaps;
    while (start > 0 && start < end && fails(&survey, survey.grid.items[start])) {
        start++;
    }
    if (start == end) {
        return (HistorySpanList){0};
    }
    while (end < gaps && fails(&survey, survey.grid.items[end])) {
        end++;
    }
    return cut_spans(&survey, survey.grid.items[start], survey.grid.items[end]);
}
