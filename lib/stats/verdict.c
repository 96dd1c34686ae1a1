/* An end that is NaN fails every comparison, so no interval reads as inconclusive. */
#include "stats/verdict.h"

const char *const verdict_names[7] = {
    NULL, "inconclusive", "same", "faster", "slower", "looks-faster", "looks-slower",
};
const char *const outcome_names[5] = {NULL, "inconclusive", "confirmed", "partial", "refuted"};

Verdict verdict_of(Estimate speedup, double threshold) {
    if (speedup.low >= 1 / (1 + threshold) && speedup.high <= 1 + threshold) {
        return VERDICT_SAME;
    }
    if (speedup.low > 1) {
        return VERDICT_FASTER;
    }
    return speedup.high < 1 ? VERDICT_SLOWER : VERDICT_INCONCLUSIVE;
}

double threshold_for_prediction(double threshold, double expect) {
    /* Rounded, so that a gain of 1% gives 0.005 and not its neighbour. */
    double gain = round((expect - 1) * 1e12) / 1e12;
    return gain > 0 && gain <= threshold ? gain / 2 : threshold;
}

Outcome outcome_of(Estimate speedup, double expect, double threshold) {
    Verdict verdict = verdict_of(speedup, threshold_for_prediction(threshold, expect));
    bool falls_short = speedup.high < expect;
    if (verdict == VERDICT_INCONCLUSIVE) {
        return falls_short ? OUTCOME_REFUTED : OUTCOME_INCONCLUSIVE;
    }
    if (verdict != VERDICT_FASTER) {
        return OUTCOME_REFUTED;
    }
    if (falls_short) {
        return OUTCOME_PARTIAL;
    }
    return speedup.low < pow(expect, CONFIRMING_POWER) ? OUTCOME_INCONCLUSIVE : OUTCOME_CONFIRMED;
}

bool verdict_is_change(Verdict verdict) {
    return verdict == VERDICT_FASTER || verdict == VERDICT_SLOWER;
}

bool verdict_is_decided(Verdict verdict) {
    return verdict == VERDICT_SAME || verdict_is_change(verdict);
}

bool outcome_is_decided(Outcome outcome) {
    return outcome != OUTCOME_NONE && outcome != OUTCOME_INCONCLUSIVE;
}
