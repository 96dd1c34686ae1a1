/* Runs that were measured at different times, between which the machine may have drifted. */
#include "analysis/comparison_steps.h"

#include "stats/unpaired.h"

/* `significant` says that the samples differ, for whatever cause. */
static Verdict verdict_apart(const Comparison *comparison, Estimate speedup, bool significant) {
    Verdict verdict = verdict_of(comparison_allowing_drift(comparison, speedup));
    if (verdict != VERDICT_INCONCLUSIVE || !significant) {
        return verdict;
    }
    if (speedup.value > SAME_WITHIN) {
        return VERDICT_LOOKS_FASTER;
    }
    return speedup.value < 1 / SAME_WITHIN ? VERDICT_LOOKS_SLOWER : VERDICT_INCONCLUSIVE;
}

static void judge_case(const Comparison *comparison, CaseComparison *item) {
    SCOPED_ARENA(scratch);
    NumberList before = case_sorted_sums(&scratch, item->before, 1U << METRIC_WALL);
    NumberList after = case_sorted_sums(&scratch, item->after, 1U << METRIC_WALL);
    case_comparison_summarise(item, &before, &after);
    if (item->left_out) {
        return;
    }
    if (item->before->summary_only || item->after->summary_only) {
        item->speedup.value = item->before_wall.median / item->after_wall.median;
    } else {
        Estimate ratio = unpaired_ratio(&before, &after);
        item->speedup = estimate_widen(ratio, case_comparison_tick_factor(item));
        item->p = unpaired_p(&before, &after);
    }
    item->verdict = verdict_apart(comparison, item->speedup, item->p < STATS_ALPHA);
}

void comparison_judge_apart(Comparison *comparison) {
    EACH (item, &comparison->cases) {
        judge_case(comparison, item);
        comparison->counted += !item->left_out;
    }
    Estimate overall = {1, 1, 1};
    EACH (item, &comparison->cases) {
        if (!item->left_out) {
            overall = estimate_times_root(overall, item->speedup, comparison->counted);
            /* The overall figures, if this case is the only one. */
            comparison->speedup = item->speedup;
            comparison->verdict = item->verdict;
        }
    }
    if (comparison->counted > 1) {
        comparison->speedup = overall;
        comparison->verdict =
            verdict_apart(comparison, overall, overall.low > 1 || overall.high < 1);
    }
}

Estimate comparison_of_metrics_apart(const Comparison *comparison, unsigned metrics) {
    Estimate overall = {1, 1, 1};
    EACH (item, &comparison->cases) {
        if (!item->left_out) {
            SCOPED_ARENA(scratch);
            NumberList before = case_sorted_sums(&scratch, item->before, metrics);
            NumberList after = case_sorted_sums(&scratch, item->after, metrics);
            overall =
                estimate_times_root(overall, unpaired_ratio(&before, &after), comparison->counted);
        }
    }
    bool known = comparison->counted > 0 && isfinite(overall.value) && overall.value > 0;
    return known ? overall : estimate_without_interval(NAN);
}
