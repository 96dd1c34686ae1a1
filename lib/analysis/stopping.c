#include "analysis/stopping.h"

#include "analysis/comparison.h"
#include "stats/paired.h"

enum {
    FIRST_LOOK = 10,
    LOOKS = 8,
    MOST_HALVINGS = 60, /* a level that keeps halving would reach zero */
};

double stopping_alpha(int64_t attempt, size_t comparisons, bool sequential) {
    int halvings = (int)fmin(fmax((double)attempt - 1, 0), MOST_HALVINGS);
    return ldexp(STATS_ALPHA, -halvings) / fmax((double)comparisons, 1) / (sequential ? LOOKS : 1);
}

size_t stopping_fewest_rounds(double alpha, size_t cases) {
    return paired_fewest(alpha / fmax((double)cases, 1));
}

bool stopping_is_look(size_t rounds) {
    for (int look = 0; look < LOOKS; look++) {
        if (rounds == (size_t)FIRST_LOOK << look) {
            return true;
        }
    }
    return false;
}

size_t stopping_last_look(void) {
    return (size_t)FIRST_LOOK << (LOOKS - 1);
}

static bool case_is_settled(const CaseComparison *item, const StoppingAim *aim) {
    if (isnan(aim->max_slowdown)) {
        return !isnan(item->speedup.low);
    }
    double limit = 1 / (1 + aim->max_slowdown);
    return item->speedup.high < limit || item->speedup.low >= limit;
}

static bool is_settled(const Comparison *comparison, const StoppingAim *aim) {
    EACH (item, &comparison->cases) {
        if (!item->left_out && !case_is_settled(item, aim)) {
            return false;
        }
    }
    if (!isnan(aim->max_slowdown)) {
        return comparison->counted > 0;
    }
    return verdict_is_decided(comparison->verdict) &&
           outcome_is_decided(outcome_of(comparison->speedup, aim->expect));
}

Look stopping_look(const Run *control, const Run *after, const Metric *metric,
                   const StoppingAim *aim) {
    SCOPED_ARENA(scratch);
    const Comparison *comparison = comparison_in_progress(&scratch, control, after, metric);
    Estimate speedup = comparison->speedup;
    return (Look){speedup.value, speedup.low, speedup.high, is_settled(comparison, aim)};
}
