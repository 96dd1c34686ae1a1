#include "analysis/agreement.h"

#include "analysis/comparison_outcome.h"

static bool exceeds_a_limit(const Comparison *comparison) {
    return limits_state(&comparison->limits) == LIMIT_EXCEEDED;
}

static Agreement agreement_of_figures(const Comparison *first, const Comparison *second) {
    Estimate one = comparison_allowing_drift(first, first->gain);
    Estimate other = second->gain;
    /* A gap of less than the threshold does not matter, however narrow the intervals are. */
    bool is_same_verdict = first->verdict == second->verdict;
    double slack = is_same_verdict ? 1 + first->threshold : 1;
    bool is_below = other.high * slack < one.low;
    bool is_apart = is_below || other.low > one.high * slack;
    if (!is_same_verdict || !verdict_is_decided(first->verdict)) {
        bool has_verdict =
            verdict_is_decided(first->verdict) || verdict_is_decided(second->verdict);
        return is_apart && has_verdict ? AGREEMENT_OTHER_RESULT : AGREEMENT_UNCLEAR;
    }
    if (!is_apart || first->verdict == VERDICT_SAME) {
        return AGREEMENT_FULL;
    }
    return is_below == (first->verdict == VERDICT_FASTER) ? AGREEMENT_SMALLER : AGREEMENT_LARGER;
}

Agreement agreement_of(const Comparison *first, const Comparison *second) {
    if (!first || !second || comparison_why_untested(first) || comparison_why_untested(second)) {
        return AGREEMENT_UNTESTED;
    }
    if (second->output_changed && !first->output_changed) {
        return AGREEMENT_OUTPUT_CHANGED;
    }
    if (exceeds_a_limit(second) && !exceeds_a_limit(first)) {
        return AGREEMENT_LIMIT_EXCEEDED;
    }
    return agreement_of_figures(first, second);
}

bool agreement_holds(Agreement agreement) {
    return agreement <= AGREEMENT_LARGER;
}

bool agreement_fails(Agreement agreement) {
    return agreement >= AGREEMENT_OTHER_RESULT && agreement <= AGREEMENT_LIMIT_EXCEEDED;
}
