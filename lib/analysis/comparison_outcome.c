#include "analysis/comparison_outcome.h"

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
    Estimate gain = comparison_allowing_drift(comparison, comparison->gain);
    double threshold = threshold_for_prediction(comparison->threshold, expect);
    comparison->outcome = outcome_of(gain, expect, comparison->threshold);
    LimitState limits = limits_state(&comparison->limits);
    if (limits == LIMIT_EXCEEDED) {
        comparison->outcome = OUTCOME_REFUTED;
    }
    /* Any gain is doubted, even where it is still open whether it reaches the prediction. */
    if (comparison->outcome == OUTCOME_REFUTED || verdict_of(gain, threshold) != VERDICT_FASTER) {
        return;
    }
    if (comparison->output_changed) {
        withhold(comparison, WITHHELD_OUTPUT_CHANGED);
    } else if (comparison->tail && comparison->total_ratio <= 1 + threshold) {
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
