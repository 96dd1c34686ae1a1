#include "analysis/series_comparison.h"

#include "analysis/distortion.h"
#include "analysis/layout_units.h"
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
    return (CaseComparison){after->name,
                            before,
                            after,
                            metric,
                            .speedup = {NAN, NAN, NAN},
                            .gain = {NAN, NAN, NAN},
                            .p = NAN,
                            .total_ratio = NAN};
}

CaseComparison case_comparison_like(const CaseComparison *item, const Metric *metric) {
    CaseComparison like = case_comparison_new(item->before, item->after, metric);
    like.sliced = item->sliced;
    return like;
}

static Ratio ratio_of(Arena *arena, const CaseComparison *item, bool sliced) {
    Series before =
        (sliced ? case_sliced_values : case_values)(arena, item->before, item->metric->name);
    Series after =
        (sliced ? case_sliced_values : case_values)(arena, item->after, item->metric->name);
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
    } else if ((over.median <= 0 || under.median <= 0) && !metric_is_counted(item->metric)) {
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
static Verdict verdict_apart(Estimate speedup, Method method, bool significant) {
    Verdict verdict = verdict_of(estimate_widen(speedup, method.drift), method.threshold);
    double least = 1 + method.threshold;
    if (verdict != VERDICT_INCONCLUSIVE || !significant) {
        return verdict;
    }
    if (speedup.value > least) {
        return VERDICT_LOOKS_FASTER;
    }
    return speedup.value < 1 / least ? VERDICT_LOOKS_SLOWER : VERDICT_INCONCLUSIVE;
}

static void judge_case_apart(CaseComparison *item, Method method) {
    SCOPED_ARENA(scratch);
    Ratio ratio = ratio_of(&scratch, item, false);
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
    item->verdict = verdict_apart(item->speedup, method, item->p < STATS_ALPHA);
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
        overall->verdict = verdict_apart(mean, method, mean.low > 1 || mean.high < 1);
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
    bool sliced = item->sliced && metric_survives_slicing(item->metric->name);
    Ratio ratio = ratio_of(&scratch, item, sliced);
    Pairs pairs = pairs_with_room(arena, ratio.under.values.count);
    double over_total = 0;
    double under_total = 0;
    size_t with_values = 0;
    for (size_t i = 0; i < ratio.under.values.count; i++) {
        int32_t round = series_round(&ratio.under, i);
        double over = series_value(&ratio.over, round);
        double under = ratio.under.values.items[i];
        double difference = log(over / under);
        with_values += isnan(over) ? 0U : 1U;
        if (isfinite(difference)) {
            pairs_add(&pairs, round, difference);
            over_total += over;
            under_total += under;
        }
    }
    pairs.total_ratio = over_total / under_total;
    if (!method.overall_only) {
        ratio = sliced ? ratio_of(&scratch, item, false) : ratio;
        summarise(item, &ratio);
    }
    item->pairs = metric_is_counted(item->metric) ? with_values : pairs.differences.count;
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
static Estimate estimate_pairs(const Case *item, Pairs *pairs, double alpha) {
    SCOPED_ARENA(scratch);
    NumberList units = layout_units(&scratch, item, pairs->rounds, pairs->differences, alpha);
    return paired_estimate(&units, alpha);
}

static Estimate paired_speedup(const Case *item, Pairs *pairs, double alpha, double widening) {
    return estimate_widen(estimate_exp(estimate_pairs(item, pairs, alpha)), widening);
}

static void judge_paired(CaseComparisonList *cases, Method method, Overall *overall) {
    SCOPED_ARENA(scratch);
    Pairs *pairs = NEW_ARRAY(&scratch, Pairs, cases->count);
    Pairs sum = {0};
    const Case *any_counted = NULL;
    for (size_t i = 0; i < cases->count; i++) {
        CaseComparison *item = &cases->items[i];
        pairs[i] = pair_case(&scratch, item, method);
        overall->rounds = item->pairs > overall->rounds ? item->pairs : overall->rounds;
        if (!item->left_out) {
            overall->counted++;
            any_counted = item->after;
            pairs_accumulate(&scratch, &sum, &pairs[i]);
        }
    }
    if (!any_counted) {
        return;
    }
    double counted = (double)overall->counted;
    double widening = 1;
    overall->total_ratio = method.overall_only ? NAN : 1;
    for (size_t i = 0; i < cases->count && !method.overall_only; i++) {
        CaseComparison *item = &cases->items[i];
        if (!item->left_out) {
            item->speedup =
                paired_speedup(item->after, &pairs[i], method.alpha / counted, tick_factor(item));
            item->verdict = verdict_of(item->speedup, method.threshold);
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
        overall->speedup = paired_speedup(any_counted, &sum, method.alpha, widening);
    }
    overall->rounds = sum.differences.count;
    overall->verdict = verdict_of(overall->speedup, method.threshold);
    Estimate usual = estimate_widen(overall->speedup, tail_margin);
    overall->tail = overall->total_ratio < usual.low || overall->total_ratio > usual.high;
}

static bool has_no_ratio(const CaseComparison *item) {
    return metric_is_counted(item->metric) &&
           (item->before_summary.min <= 0 || item->after_summary.min <= 0);
}

/* `improvement` is in the metric's unit, and above zero for the better. */
static double gain_of(const CaseComparison *item, double improvement) {
    double share = improvement == 0 ? 0 : improvement / fabs(item->before_summary.median);
    if (item->metric->better == BETTER_HIGHER) {
        return share < -1 ? 0 : 1 + share;
    }
    return share >= 1 ? INFINITY : 1 / (1 - share);
}

static void judge_exact(CaseComparison *item, double threshold) {
    bool is_higher = item->metric->better == BETTER_HIGHER;
    double over = is_higher ? item->after_summary.median : item->before_summary.median;
    double under = is_higher ? item->before_summary.median : item->after_summary.median;
    double gain = has_no_ratio(item) ? gain_of(item, over - under) : over / under;
    item->gain = (Estimate){gain, gain, gain};
    item->speedup =
        has_no_ratio(item) && over != under ? estimate_without_interval(NAN) : item->gain;
    item->verdict = verdict_of(item->gain, threshold);
    item->p = NAN;
}

static Estimate improvement_of(const CaseComparison *item, Method method) {
    SCOPED_ARENA(scratch);
    Ratio ratio = ratio_of(&scratch, item, false);
    if (!method.controlled) {
        stats_sort(&ratio.over.values);
        stats_sort(&ratio.under.values);
        return unpaired_difference(&ratio.over.values, &ratio.under.values);
    }
    Pairs pairs = pairs_with_room(&scratch, ratio.under.values.count);
    for (size_t i = 0; i < ratio.under.values.count; i++) {
        double over = series_value(&ratio.over, series_round(&ratio.under, i));
        if (isfinite(over - ratio.under.values.items[i])) {
            pairs_add(&pairs, series_round(&ratio.under, i), over - ratio.under.values.items[i]);
        }
    }
    return estimate_pairs(item->after, &pairs, method.alpha);
}

/* `method` has the case's own level. */
static void judge_by_difference(CaseComparison *item, Method method) {
    Estimate improvement = improvement_of(item, method);
    item->gain = (Estimate){gain_of(item, improvement.value), gain_of(item, improvement.low),
                            gain_of(item, improvement.high)};
    item->speedup = estimate_without_interval(NAN);
    item->verdict = method.controlled ? verdict_of(item->gain, method.threshold)
                                      : verdict_apart(item->gain, method, item->p < STATS_ALPHA);
}

/* From the ends of the cases' own intervals. No factor weighs a case that has none against one that
 * went the other way. */
static void combine_cases(const CaseComparisonList *cases, Method method, Overall *overall) {
    Estimate mean = {1, 1, 1};
    Estimate allowing_drift = mean;
    bool has_factor = true;
    bool gains = false;
    bool loses = false;
    overall->rounds = 0;
    EACH (item, cases) {
        if (item->left_out) {
            continue;
        }
        double drift = method.controlled || item->exact ? 1 : method.drift;
        mean = estimate_times_root(mean, item->gain, overall->counted);
        allowing_drift = estimate_times_root(allowing_drift, estimate_widen(item->gain, drift),
                                             overall->counted);
        has_factor &= !isnan(item->speedup.value);
        gains |= item->verdict == VERDICT_FASTER;
        loses |= item->verdict == VERDICT_SLOWER;
        if (overall->rounds == 0 || item->pairs < overall->rounds) {
            overall->rounds = item->pairs;
        }
    }
    if (!has_factor && gains && loses) {
        mean = allowing_drift = (Estimate){NAN, 0, INFINITY};
    }
    overall->gain = mean;
    overall->speedup = has_factor ? mean : estimate_without_interval(NAN);
    overall->total_ratio = NAN;
    overall->verdict = verdict_of(allowing_drift, method.threshold);
}

/* Judges anew the cases for which an interval of ratios is needless, or impossible. */
static void judge_counted(CaseComparisonList *cases, Method method, Overall *overall) {
    Method of_case = method;
    of_case.alpha /= (double)overall->counted;
    size_t exact = 0;
    size_t without_ratio = 0;
    overall->gain = overall->speedup;
    EACH (item, cases) {
        item->gain = item->speedup;
        if (item->left_out || method.overall_only) {
            continue;
        }
        item->exact = summary_is_exact(&item->before_summary, item->metric) &&
                      summary_is_exact(&item->after_summary, item->metric);
        exact += item->exact;
        without_ratio += has_no_ratio(item);
        overall->tail &= metric_is_time(item->metric);
        if (item->exact) {
            judge_exact(item, method.threshold);
        } else if (has_no_ratio(item)) {
            judge_by_difference(item, of_case);
        }
    }
    overall->exact = exact > 0 && exact == overall->counted;
    if (overall->exact || without_ratio > 0 || (exact > 0 && !method.controlled)) {
        combine_cases(cases, method, overall);
    }
}

Overall series_compare(CaseComparisonList *cases, Method method) {
    Overall overall = {.speedup = estimate_without_interval(NAN), .total_ratio = NAN};
    method.threshold = method.threshold > 0 ? method.threshold : DEFAULT_THRESHOLD;
    if (method.controlled) {
        judge_paired(cases, method, &overall);
    } else {
        judge_apart(cases, method, &overall);
    }
    judge_counted(cases, method, &overall);
    return overall;
}
