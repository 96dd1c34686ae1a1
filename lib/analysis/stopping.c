#include "analysis/stopping.h"

#include "analysis/comparison.h"
#include "stats/paired.h"

enum {
    FIRST_LOOK = 10,
    LOOKS = 8,
    LOOKS_FOR_PRECISION = 16,
    MOST_HALVINGS = 60, /* a level that keeps halving would reach zero */
};

double stopping_alpha(int64_t attempt, size_t comparisons, bool sequential) {
    int halvings = (int)fmin(fmax((double)attempt - 1, 0), MOST_HALVINGS);
    return ldexp(STATS_ALPHA, -halvings) / fmax((double)comparisons, 1) / (sequential ? LOOKS : 1);
}

double stopping_share(const StoppingAim *aim) {
    return aim->precision > 0 ? (double)LOOKS / LOOKS_FOR_PRECISION : 1;
}

size_t stopping_fewest_rounds(double alpha, size_t cases) {
    return paired_fewest(alpha / fmax((double)cases, 1));
}

bool stopping_is_look(size_t rounds) {
    for (int look = 0; look < LOOKS_FOR_PRECISION; look++) {
        if (rounds == (size_t)FIRST_LOOK << look) {
            return true;
        }
    }
    return false;
}

size_t stopping_last_look(void) {
    return (size_t)FIRST_LOOK << (LOOKS - 1);
}

double stopping_cost_of_precision(double reached, double asked) {
    static const double margin = 1.5;
    return margin * pow(log1p(reached) / log1p(asked), 2);
}

bool stopping_ends(size_t rounds, bool settled, bool precise) {
    return (precise && (settled || rounds >= stopping_last_look())) ||
           rounds >= (size_t)FIRST_LOOK << (LOOKS_FOR_PRECISION - 1);
}

/* NaN where no result could fail the case, so that any interval will do. */
static double limit_to_settle(const Comparison *comparison, const CaseComparison *item,
                              const StoppingAim *aim, const MetricChange *other) {
    const char *benchmark = comparison->after->benchmark;
    if (isnan(aim->max_slowdown) ||
        (aim->rules && gate_acceptance_of(aim->rules, benchmark, item->name))) {
        return NAN;
    }
    if (other) {
        return other->limit;
    }
    return aim->rules ? gate_limit_of(aim->rules, benchmark, item->name) : aim->max_slowdown;
}

static bool case_is_settled(const CaseComparison *item, double limit) {
    if (!isfinite(limit)) {
        return !isnan(item->gain.low);
    }
    LimitState state = limit_state_of(item, 1, limit);
    return state == LIMIT_KEPT || state == LIMIT_EXCEEDED;
}

/* A limit that has no interval could never be exceeded. Only a gate waits for more than that. */
static bool limits_are_settled(const Comparison *comparison, const StoppingAim *aim) {
    EACH (limit, &comparison->limits) {
        EACH (item, &limit->cases) {
            if (!item->left_out &&
                !case_is_settled(item, limit_to_settle(comparison, item, aim, limit))) {
                return false;
            }
        }
    }
    return true;
}

static bool is_settled(const Comparison *comparison, const StoppingAim *aim) {
    EACH (item, &comparison->cases) {
        if (!item->left_out &&
            !case_is_settled(item, limit_to_settle(comparison, item, aim, NULL))) {
            return false;
        }
    }
    if (!limits_are_settled(comparison, aim)) {
        return false;
    }
    if (!isnan(aim->max_slowdown) || comparison->exact) {
        return comparison->counted > 0;
    }
    return verdict_is_decided(comparison->verdict) &&
           outcome_is_decided(outcome_of(comparison->gain, aim->expect, comparison->threshold));
}

bool stopping_is_exact(const Run *run, const Case *item) {
    SCOPED_ARENA(scratch);
    StringList names = criteria_metrics(&scratch, &run->criteria);
    EACH (name, &names) {
        const Metric *metric = run_metric(&scratch, run, *name);
        Summary summary = case_summary(item, metric);
        if (!summary_is_exact(&summary, metric)) {
            return false;
        }
    }
    return true;
}

Look stopping_look(const Run *control, const Run *after, const Metric *metric,
                   const StoppingAim *aim) {
    SCOPED_ARENA(scratch);
    const Comparison *comparison = comparison_in_progress(&scratch, control, after, metric);
    Estimate speedup = comparison->speedup;
    bool exact = comparison->exact;
    EACH (limit, &comparison->limits) {
        exact &= limit->overall.exact;
    }
    double precision = comparison_precision(comparison);
    bool precise = aim->precision == 0 || precision <= aim->precision;
    return (Look){speedup.value, speedup.low, speedup.high, precision, is_settled(comparison, aim),
                  precise,       exact};
}
