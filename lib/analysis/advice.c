#include "analysis/advice.h"

#include "analysis/comparison_outcome.h"

const char *const advice_names[4] = {"keep", "discard", "measure-more", "fix"};

Advice advice_of(const Comparison *comparison) {
    if (!comparison) {
        return ADVICE_MEASURE_MORE;
    }
    Untested untested = comparison_why_untested(comparison);
    if (untested == UNTESTED_RUNNING || untested == UNTESTED_CODE_CHANGED) {
        return ADVICE_MEASURE_MORE;
    }
    if (untested || comparison->output_changed || comparison->counted == 0) {
        return ADVICE_FIX;
    }
    LimitState limits = limits_state(&comparison->limits);
    if (limits == LIMIT_EXCEEDED) {
        return ADVICE_DISCARD;
    }
    if (comparison->withheld.reason) {
        return ADVICE_MEASURE_MORE;
    }
    double threshold = threshold_for_prediction(comparison->threshold, comparison->expect);
    Estimate gain = comparison_allowing_drift(comparison, comparison->gain);
    if (verdict_of(gain, threshold) == VERDICT_FASTER) {
        return limits > LIMIT_KEPT ? ADVICE_MEASURE_MORE : ADVICE_KEEP;
    }
    /* That the prediction is refuted does not rule out a smaller gain. */
    return gain.high <= 1 + threshold ? ADVICE_DISCARD : ADVICE_MEASURE_MORE;
}

bool comparison_can_be_reverted(const Comparison *comparison) {
    return comparison->before->code.snapshot && comparison->after->code.snapshot;
}
