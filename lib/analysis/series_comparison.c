#include "analysis/series_comparison.h"

#include "stats/paired.h"
#include "stats/unpaired.h"

static const double tail_margin = 1.05;

/* The rounds in which both sides have a value. */
typedef struct {
    int32_t *rounds;
    NumberList differences; /* the logarithm of the speedup in each */
    double total_ratio;
} Pairs;

/* A case's two series, such that a speedup is `over` divided by `under`. */
typedef struct {
    Series over;
    Series under;
} Ratio;

CaseComparison case_comparison_new(const Case *before, const Case *after, const Metric *metric) {
    return (CaseComparison){
        after->name,       before, after, metric, .speedup = {NAN, NAN, NAN}, .p = NAN,
        .total_ratio = NAN};
}

static Ratio ratio_of(Arena *arena, const CaseComparison *item) {
    Series before = case_values(arena, item->before, item->metric->name);
    Series after = case_values(arena, item->after, item->metric->name);
    return item->metric->better == BETTER_HIGHER ? (Ratio){after, before} : (Ratio){before, after};
}

/* Sorts both series. Gives the ratio of their medians, or leaves the case out. */
static double summarise(CaseComparison *item, Ratio *ratio) {
    Summary over = series_summarise(&ratio->over);
    Summary under = series_summarise(&ratio->under);
    item->before_summary = item->metric->better == BETTER_HIGHER ? under : over;
    item->after_summary = item->metric->better == BETTER_HIGHER ? over : under;
    if (item->left_out) {
        return NAN;
    }
    if (item->before->skipped || item->after->skipped) {
        item->left_out = LEFT_OUT_SKIPPED;
    } else if (isnan(over.median) || isnan(under.median)) {
        item->left_out = LEFT_OUT_NO_SAMPLE;
    } else if (over.median <= 0 || under.median <= 0) {
        item->left_out = LEFT_OUT_ZERO;
    }
    return over.median / under.median;
}

/* The factor by which a coarse clock widens the interval of what it timed; 1 for a fine one. */
static double tick_factor(const CaseComparison *item) {
    double tick = fmax(item->before->tick_ns, item->after->tick_ns);
    if (item->metric != &built_in_metrics[METRIC_WALL] || !(tick > 0)) {
        return 1;
    }
    return 1 + tick / fmin(item->before_summary.median, item->after_summary.median);
}

/* `significant` says that the samples differ, for whatever cause. */
static Verdict verdict_apart(Estimate speedup, double drift, bool significant) {
    Verdict verdict = verdict_of(estimate_widen(speedup, drift));
    if (verdict != VERDICT_INCONCLUSIVE || !significant) {
        return verdict;
    }
    if (speedup.value > SAME_WITHIN) {
        return VERDICT_LOOKS_FASTER;
    }
    return speedup.value < 1 / SAME_WITHIN ? VERDICT_LOOKS_SLOWER : VERDICT_INCONCLUSIVE;
}

static void judge_case_apart(CaseComparison *item, Method method) {
    SCOPED_ARENA(scratch);
    Ratio ratio = ratio_of(&scratch, item);
    double of_medians = summarise(item, &ratio);
    if (item->left_out) {
        return;
    }
    const NumberList *over = &ratio.over.values;
    const NumberList *under = &ratio.under.values;
    item->speedup.value = of_medians;
    if (over->count > 0 && under->count > 0) {
        item->speedup = estimate_widen(unpaired_ratio(over, under), tick_factor(item));
        item->p = method.overall_only ? NAN : unpaired_p(over, under);
    }
    item->verdict = verdict_apart(item->speedup, method.drift, item->p < STATS_ALPHA);
}

static void judge_apart(CaseComparisonList *cases, Method method, Overall *overall) {
    EACH (item, cases) {
        judge_case_apart(item, method);
        overall->counted += !item->left_out;
    }
    Estimate mean = {1, 1, 1};
    EACH (item, cases) {
        if (!item->left_out) {
            mean = estimate_times_root(mean, item->speedup, overall->counted);
            overall->speedup = mean;
            overall->verdict = item->verdict;
        }
    }
    if (overall->counted > 1) {
        overall->verdict = verdict_apart(mean, method.drift, mean.low > 1 || mean.high < 1);
    }
}

static Pairs pairs_with_room(Arena *arena, size_t count) {
    return (Pairs){.rounds = NEW_ARRAY(arena, int32_t, count),
                   .differences.items = NEW_ARRAY(arena, double, count)};
}

static void pairs_add(Pairs *pairs, int32_t round, double difference) {
    pairs->rounds[pairs->differences.count] = round;
    pairs->differences.items[pairs->differences.count++] = difference;
}

static Pairs pair_case(Arena *arena, CaseComparison *item, Method method) {
    SCOPED_ARENA(scratch);
    Ratio ratio = ratio_of(&scratch, item);
    Pairs pairs = pairs_with_room(arena, ratio.under.values.count);
    double over_total = 0;
    double under_total = 0;
    for (size_t i = 0; i < ratio.under.values.count; i++) {
        int32_t round = series_round(&ratio.under, i);
        double over = series_value(&ratio.over, round);
        double under = ratio.under.values.items[i];
        double difference = log(over / under);
        if (isfinite(difference)) {
            pairs_add(&pairs, round, difference);
            over_total += over;
            under_total += under;
        }
    }
    pairs.total_ratio = over_total / under_total;
    if (!method.overall_only) {
        summarise(item, &ratio);
    }
    item->pairs = pairs.differences.count;
    if (!item->left_out && item->pairs == 0) {
        item->left_out = LEFT_OUT_NO_PAIR;
    }
    return pairs;
}

/* Adds `more` to `sum` round by round, keeping only the rounds that both have. */
static void pairs_accumulate(Arena *arena, Pairs *sum, const Pairs *more) {
    if (!sum->rounds) {
        *sum = pairs_with_room(arena, more->differences.count);
        for (size_t i = 0; i < more->differences.count; i++) {
            pairs_add(sum, more->rounds[i], 0);
        }
    }
    size_t count = sum->differences.count;
    size_t j = 0;
    sum->differences.count = 0;
    for (size_t i = 0; i < count; i++) {
        while (j < more->differences.count && more->rounds[j] < sum->rounds[i]) {
            j++;
        }
        if (j < more->differences.count && more->rounds[j] == sum->rounds[i]) {
            pairs_add(sum, sum->rounds[i], sum->differences.items[i] + more->differences.items[j]);
        }
    }
}

/* Sorts the differences. */
static Estimate paired_speedup(NumberList *differences, double alpha, double widening) {
    return estimate_widen(estimate_exp(paired_estimate(differences, alpha)), widening);
}

static void judge_paired(CaseComparisonList *cases, Method method, Overall *overall) {
    SCOPED_ARENA(scratch);
    Pairs *pairs = NEW_ARRAY(&scratch, Pairs, cases->count);
    Pairs sum = {0};
    for (size_t i = 0; i < cases->count; i++) {
        CaseComparison *item = &cases->items[i];
        pairs[i] = pair_case(&scratch, item, method);
        overall->rounds = item->pairs > overall->rounds ? item->pairs : overall->rounds;
        if (!item->left_out) {
            overall->counted++;
            pairs_accumulate(&scratch, &sum, &pairs[i]);
        }
    }
    if (overall->counted == 0) {
        return;
    }
    double counted = (double)overall->counted;
    double widening = 1;
    overall->total_ratio = method.overall_only ? NAN : 1;
    for (size_t i = 0; i < cases->count && !method.overall_only; i++) {
        CaseComparison *item = &cases->items[i];
        if (!item->left_out) {
            item->speedup =
                paired_speedup(&pairs[i].differences, method.alpha / counted, tick_factor(item));
            item->verdict = verdict_of(item->speedup);
            item->total_ratio = pairs[i].total_ratio;
            widening *= pow(tick_factor(item), 1 / counted);
            overall->total_ratio *= pow(item->total_ratio, 1 / counted);
            overall->speedup = item->speedup; /* which stands if this case is the only one */
        }
    }
    if (overall->counted > 1 || method.overall_only) {
        EACH (difference, &sum.differences) {
            *difference /= counted;
        }
        overall->speedup = paired_speedup(&sum.differences, method.alpha, widening);
    }
    overall->rounds = sum.differences.count;
    overall->verdict = verdict_of(overall->speedup);
    Estimate usual = estimate_widen(overall->speedup, tail_margin);
    overall->tail = overall->total_ratio < usual.low || overall->total_ratio > usual.high;
}

Overall series_compare(CaseComparisonList *cases, Method method) {
    Overall overall = {.speedup = estimate_without_interval(NAN), .total_ratio = NAN};
    if (method.controlled) {
        judge_paired(cases, method, &overall);
    } else {
        judge_apart(cases, method, &overall);
    }
    return overall;
}
