#include "analysis/comparison_outcome.h"

#include "analysis/stopping.h"
#include "stats/distributions.h"

/* An interval that only just clears its mark on average misses it half the time. */
static const double rounds_margin = 2;

static void withhold(Comparison *comparison, WithheldReason reason) {
    comparison->withheld = (Withheld){reason, comparison->outcome, comparison->total_ratio};
    comparison->outcome = OUTCOME_INCONCLUSIVE;
}

Untested comparison_why_untested(const Comparison *comparison) {
    RunStatus status = comparison->after->status;
    if (status == RUN_FAILED || status == RUN_RUNNING) {
        return status == RUN_FAILED ? UNTESTED_FAILED : UNTESTED_RUNNING;
    }
    if (comparison->code_changed) {
        return UNTESTED_CODE_CHANGED;
    }
    if (comparison->self_timed) {
        return UNTESTED_SELF_TIMED;
    }
    if (comparison->not_rebuilt) {
        return UNTESTED_NOT_REBUILT;
    }
    if (comparison->unfaithful) {
        return UNTESTED_UNFAITHFUL;
    }
    return comparison->nothing_changed ? UNTESTED_NOTHING_CHANGED : TESTABLE;
}

void comparison_test_hypothesis(Comparison *comparison, double expect) {
    comparison->expect = expect;
    if (comparison_why_untested(comparison)) {
        return;
    }
    comparison->outcome = outcome_of(comparison_allowing_drift(comparison, comparison->gain),
                                     expect, comparison->threshold);
    LimitState limits = limits_state(&comparison->limits);
    if (limits == LIMIT_EXCEEDED) {
        comparison->outcome = OUTCOME_REFUTED;
    }
    if (comparison->outcome != OUTCOME_CONFIRMED && comparison->outcome != OUTCOME_PARTIAL) {
        return;
    }
    if (comparison->output_changed) {
        withhold(comparison, WITHHELD_OUTPUT_CHANGED);
    } else if (comparison->tail &&
               comparison->total_ratio <=
                   1 + threshold_for_prediction(comparison->threshold, expect)) {
        withhold(comparison, WITHHELD_TAIL);
    } else if (limits == LIMIT_UNJUDGED) {
        withhold(comparison, WITHHELD_LIMIT_UNJUDGED);
    }
}

void comparison_add_attempt(Arena *arena, Comparison *comparison, Attempt attempt) {
    LIST_ADD(arena, &comparison->other_attempts, attempt);
    if (outcome_is_decided(attempt.outcome) && outcome_is_decided(comparison->outcome) &&
        attempt.outcome != comparison->outcome) {
        withhold(comparison, WITHHELD_CONTRADICTED);
        comparison->withheld.contradicting = attempt;
    }
}

/* How far the interval could reach from this estimate, in logarithms, and be decided. */
static double deciding_reach(const Comparison *comparison) {
    double estimate = log(comparison->speedup.value);
    double reach = fmax(fabs(estimate), log1p(comparison->threshold) - fabs(estimate));
    if (isnan(comparison->expect)) {
        return reach;
    }
    /* A prediction is decided by an interval below it, or by a gain that comes close enough. */
    double predicted = log(comparison->expect);
    return fmax(predicted - estimate, estimate - CONFIRMING_POWER * predicted);
}

/* The level at which a run with -n would be judged. An experiment's next attempt gets half this
 * one's, unless this one was too short to count. */
static double next_alpha(const Comparison *comparison) {
    const Run *after = comparison->after;
    if (after->experiment_id == 0) {
        return comparison->alpha;
    }
    return stopping_alpha(after->attempt + !isnan(comparison->speedup.low), 1, false);
}

double comparison_rounds_needed(const Comparison *comparison) {
    bool open = comparison->outcome == OUTCOME_NONE
                    ? comparison->verdict == VERDICT_INCONCLUSIVE
                    : comparison->outcome == OUTCOME_INCONCLUSIVE && !comparison->withheld.reason;
    if (!comparison->controlled || !open || comparison->counted == 0 || comparison->exact) {
        return NAN;
    }
    double alpha = next_alpha(comparison);
    double fewest = (double)stopping_fewest_rounds(alpha, comparison->counted);
    if (isnan(comparison->speedup.low)) {
        return isnan(comparison->gain.low) ? fewest : NAN;
    }
    /* An interval narrows with the square root of the rounds. */
    double reach = log(comparison->speedup.high / comparison->speedup.low) / 2;
    reach *= normal_quantile(alpha / 2) / normal_quantile(comparison->alpha / 2);
    double narrowing = fmax(1, reach / deciding_reach(comparison));
    double rounds =
        fmax(fewest, (double)comparison->rounds * narrowing * narrowing * rounds_margin);
    double unit = pow(10, fmax(1, floor(log10(rounds))));
    return ceil(rounds / unit) * unit;
}
