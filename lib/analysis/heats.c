#include "analysis/heats.h"

#include "analysis/comparison_outcome.h"

#include <stdlib.h>

enum {
    LOOKS = 8
};

/* It is not shared among sides or looks: a side that drops out by chance is hardly better than the
 * leader, and no verdict rests on it. */
static const double dropping_alpha = 0.01;

static size_t rounds_of(const Run *run) {
    size_t rounds = 0;
    EACH (item, &run->cases) {
        rounds = item->samples.count > rounds ? item->samples.count : rounds;
    }
    return rounds;
}

static Barred why_barred(const Comparison *comparison) {
    if (warnings_have(&comparison->after->warnings, "output-changed")) {
        return BARRED_OUTPUT;
    }
    bool lacks_a_case = comparison->only_before.count > 0 || isnan(comparison->gain.value);
    EACH (item, &comparison->cases) {
        lacks_a_case |= item->left_out && item->before_summary.n > 0 && item->after_summary.n == 0;
    }
    if (lacks_a_case) {
        return BARRED_UNJUDGED;
    }
    return limits_state(&comparison->limits) == LIMIT_EXCEEDED ? BARRED_LIMIT : BARRED_NOT;
}

static double gain_of(const Placing *placing) {
    double gain = placing->comparison ? placing->comparison->gain.value : 1;
    return isnan(gain) ? 0 : gain;
}

static int best_first(const void *left_item, const void *right_item) {
    const Placing *left = left_item;
    const Placing *right = right_item;
    if (left->barred != right->barred) {
        return left->barred < right->barred ? -1 : 1;
    }
    if (gain_of(left) != gain_of(right)) {
        return gain_of(left) > gain_of(right) ? -1 : 1;
    }
    return left->run->side < right->run->side ? -1 : 1;
}

static Placing place(Arena *arena, const Run *reference, const Run *run) {
    Placing placing = {run, .rounds = rounds_of(run)};
    if (run->status == RUN_FAILED && run != reference && placing.rounds == 0) {
        placing.barred = BARRED_FAILED;
    } else if (run != reference) {
        placing.comparison =
            comparison_in_progress(arena, reference, run, run_judged_metric(arena, run));
        placing.barred = why_barred(placing.comparison);
        /* A round that was cut short leaves some sides one behind. */
        size_t ragged = run->status != RUN_COMPLETE;
        placing.dropped_out = placing.rounds + ragged < rounds_of(reference);
    }
    return placing;
}

PlacingList heats_rank(Arena *arena, const RunList *runs) {
    PlacingList placings = {0};
    EACH (run, runs) {
        LIST_ADD(arena, &placings, place(arena, runs->items[0], *run));
    }
    if (placings.count == 0) {
        return placings;
    }
    qsort(placings.items, placings.count, sizeof *placings.items, best_first);
    /* The figure of a side that dropped out is of fewer rounds, and may be the highest by luck. */
    size_t first = 0;
    while (placings.items[first].dropped_out) {
        first++;
    }
    Placing leader = placings.items[first];
    for (; first > 0; first--) {
        placings.items[first] = placings.items[first - 1];
    }
    placings.items[0] = leader;
    return placings;
}

bool heats_reference_wins(const PlacingList *placings) {
    size_t beaten = 0;
    EACH (placing, placings) {
        if (placing->comparison && !placing->barred) {
            if (placing->comparison->verdict != VERDICT_SLOWER) {
                return false;
            }
            beaten++;
        }
    }
    return beaten > 0;
}

bool heats_is_look(size_t rounds, size_t fewest) {
    size_t first = fewest > HEATS_FIRST_LOOK ? fewest : HEATS_FIRST_LOOK;
    for (int look = 0; look < LOOKS; look++) {
        if (rounds == first << look) {
            return true;
        }
    }
    return false;
}

/* Round by round, so that the reference's own noise plays no part. */
static Estimate gain_over(const Run *leader, const Run *run) {
    SCOPED_ARENA(scratch);
    Run rival = *run;
    rival.side = 1;
    rival.alpha = dropping_alpha;
    return comparison_in_progress(&scratch, leader, &rival, run_judged_metric(&scratch, run))->gain;
}

bool heats_look(const RunList *runs, bool *is_out) {
    SCOPED_ARENA(scratch);
    PlacingList placings = heats_rank(&scratch, runs);
    bool is_over = true;
    for (size_t i = 1; i < placings.count; i++) {
        const Placing *placing = &placings.items[i];
        const Run *run = placing->run;
        bool is_behind = placing->barred || placing->dropped_out;
        if (!is_behind) {
            Estimate gain = gain_over(placings.items[0].run, run);
            is_behind = gain.high < 1;
            is_over &= gain.high <= 1 + run_threshold(run);
        }
        is_out[run->side] = is_behind && run->side > 0;
    }
    return is_over || rounds_of(runs->items[0]) >= (size_t)HEATS_FIRST_LOOK << (LOOKS - 1);
}

bool fresh_rounds_are_won(const Comparison *fresh) {
    LimitState limits = limits_state(&fresh->limits);
    return fresh->verdict == VERDICT_FASTER && !comparison_why_untested(fresh) &&
           !fresh->output_changed && !fresh->withheld.reason && limits != LIMIT_EXCEEDED &&
           limits != LIMIT_UNJUDGED && !(fresh->tail && fresh->total_ratio <= 1 + fresh->threshold);
}
