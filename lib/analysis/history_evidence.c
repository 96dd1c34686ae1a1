#include "analysis/history_evidence.h"

#include "analysis/comparison.h"

static const Estimate unknown = {NAN, NAN, NAN};

Evidence evidence_new(Arena *arena, CommitList commits, double threshold) {
    Evidence evidence = {arena, commits, threshold,
                         .states = NEW_ARRAY(arena, CommitState, commits.count)};
    for (size_t i = 0; i < commits.count; i++) {
        map_put(arena, &evidence.places, commits.items[i].id, i);
    }
    return evidence;
}

CommitPair commit_pair_of(Arena *arena, const Run *older, const Run *newer) {
    SCOPED_ARENA(scratch);
    const Metric *metric = run_judged_metric(&scratch, newer);
    Run plain = *newer;
    plain.alpha = STATS_ALPHA;
    const Comparison *strict = comparison_in_progress(&scratch, older, newer, metric);
    const Comparison *rough = comparison_in_progress(&scratch, older, &plain, metric);
    CommitPair pair = {.overall = {NULL, strict->speedup, strict->gain, rough->gain},
                       .run_id = newer->id};
    for (size_t i = 0; i < strict->cases.count; i++) {
        const CaseComparison *item = &strict->cases.items[i];
        pair.output_changed |= older->side == 0 && item->after->output == OUTPUT_CHANGED;
        if (strict->counted > 1 && !item->left_out) {
            LIST_ADD(arena, &pair.cases,
                     (CommitChange){text_copy(arena, item->name), item->speedup, item->gain,
                                    rough->cases.items[i].gain});
        }
    }
    return pair;
}

const CommitChange *commit_pair_change(const CommitPair *pair, const char *case_name) {
    EACH (change, &pair->cases) {
        if (text_equal(change->case_name, case_name)) {
            return change;
        }
    }
    return case_name ? NULL : &pair->overall;
}

static bool find_place(const Evidence *evidence, const Run *run, size_t *place) {
    return run->code.commit && map_find(&evidence->places, run->code.commit, place);
}

static bool was_measured(const Run *run) {
    return run->status == RUN_COMPLETE || run->status == RUN_INTERRUPTED;
}

static void add_pair(Evidence *evidence, const SessionRecord *session, const Run *older,
                     const Run *newer, bool is_new) {
    size_t from = 0;
    size_t to = 0;
    if (!was_measured(older) || !was_measured(newer) || !find_place(evidence, older, &from) ||
        !find_place(evidence, newer, &to) || from >= to) {
        return;
    }
    CommitPair pair = commit_pair_of(evidence->arena, older, newer);
    pair.from = from;
    pair.to = to;
    pair.confirms = session->history.confirms;
    pair.is_complete = newer->status == RUN_COMPLETE;
    pair.is_new = is_new;
    if (pair.is_complete || !isnan(pair.overall.gain.low)) {
        LIST_ADD(evidence->arena, &evidence->pairs, pair);
        evidence->states[from] = evidence->states[to] = (CommitState){.is_measured = true};
    }
}

void evidence_add(Evidence *evidence, const SessionRecord *session, const RunList *runs,
                  bool is_new) {
    size_t place = 0;
    EACH (one, runs) {
        if (runs->count == 1 && (*one)->status == RUN_FAILED &&
            find_place(evidence, *one, &place)) {
            evidence->states[place].failure = text_copy(evidence->arena, (*one)->failure);
        }
        EACH (other, runs) {
            add_pair(evidence, session, *one, *other, is_new);
        }
    }
}

/* The mean of logarithms, each weighed by the inverse square of its interval's width. */
typedef struct {
    double weight;
    double sum;
    size_t count;
    Estimate latest;
} Pool;

static void pool_add(Pool *pool, const CommitPair *pair, const char *case_name) {
    const CommitChange *change = commit_pair_change(pair, case_name);
    if (!change || isnan(change->rough_gain.low)) {
        return;
    }
    Estimate gain = pool->latest = change->rough_gain;
    double weight = pow(log(gain.high / gain.low) / 2, -2);
    pool->weight += weight;
    pool->sum += weight * log(gain.value);
    pool->count++;
}

Estimate evidence_pool(const Evidence *evidence, size_t from, size_t to, const char *case_name,
                       const CommitPair *live) {
    Pool pool = {.latest = unknown};
    EACH (pair, &evidence->pairs) {
        if (pair->from == from && pair->to == to && !pair->confirms) {
            pool_add(&pool, pair, case_name);
        }
    }
    if (live) {
        pool_add(&pool, live, case_name);
    }
    double mean = pool.sum / pool.weight;
    double reach = 1 / sqrt(pool.weight);
    /* Exact figures, and gains from or to zero, have no such mean. */
    return pool.count > 1 && isfinite(mean)
               ? estimate_exp((Estimate){mean, mean - reach, mean + reach})
               : pool.latest;
}

/* Each pair costs a little, so that of equally exact ways the shortest wins. */
static double cost_of(Estimate speedup) {
    static const double without_interval = 1e6;
    double width = log(speedup.high / speedup.low);
    return 1e-9 + (isfinite(width) ? width : without_interval);
}

Estimate *evidence_speedups(Arena *arena, const Evidence *evidence, size_t from) {
    SCOPED_ARENA(scratch);
    Estimate *speedups = NEW_ARRAY(arena, Estimate, evidence->commits.count);
    double *costs = NEW_ARRAY(&scratch, double, evidence->commits.count);
    for (size_t i = 0; i < evidence->commits.count; i++) {
        speedups[i] = i == from ? (Estimate){1, 1, 1} : unknown;
        costs[i] = i == from ? 0 : INFINITY;
    }
    for (bool improved = true; improved;) {
        improved = false;
        EACH (pair, &evidence->pairs) {
            Estimate onward = pair->overall.speedup;
            bool goes_on = costs[pair->from] < costs[pair->to];
            size_t near = goes_on ? pair->from : pair->to;
            size_t far = goes_on ? pair->to : pair->from;
            double cost = costs[near] + cost_of(onward);
            if (onward.value > 0 && cost < costs[far]) {
                speedups[far] =
                    estimate_product(speedups[near], goes_on ? onward : estimate_inverse(onward));
                costs[far] = cost;
                improved = true;
            }
        }
    }
    return speedups;
}
