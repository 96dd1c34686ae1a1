/* Runs that were measured in the same rounds. */
#include "analysis/comparison_steps.h"

#include "stats/paired.h"

static const double tail_margin = 1.05;

/* The rounds in which both sides succeeded. */
typedef struct {
    int32_t *rounds;
    NumberList differences; /* ln(before / after) in each */
    double total_ratio;
} Pairs;

static Pairs pairs_with_room(Arena *arena, size_t count) {
    return (Pairs){.rounds = NEW_ARRAY(arena, int32_t, count),
                   .differences.items = NEW_ARRAY(arena, double, count)};
}

static void pairs_add(Pairs *pairs, int32_t round, double difference) {
    pairs->rounds[pairs->differences.count] = round;
    pairs->differences.items[pairs->differences.count++] = difference;
}

static Pairs pairs_of(Arena *arena, const CaseComparison *item, unsigned metrics) {
    Pairs pairs = pairs_with_room(arena, item->after->samples.count);
    const Sample *earlier = item->before->samples.items;
    double before_total = 0;
    double after_total = 0;
    size_t i = 0;
    EACH (sample, &item->after->samples) {
        while (i < item->before->samples.count && earlier[i].round < sample->round) {
            i++;
        }
        if (i == item->before->samples.count || earlier[i].round != sample->round) {
            continue;
        }
        double before = sample_sum(&earlier[i], metrics);
        double after = sample_sum(sample, metrics);
        double difference = log(before / after);
        if (isfinite(difference)) {
            pairs_add(&pairs, sample->round, difference);
            before_total += before;
            after_total += after;
        }
    }
    pairs.total_ratio = before_total / after_total;
    return pairs;
}

/* Adds `more` to `sum` round by round, keeping only the rounds that both have. */
static void pairs_accumulate(Pairs *sum, const Pairs *more) {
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

/* Each round's mean difference over the counted cases. */
static NumberList mean_differences(Arena *arena, const Comparison *comparison, unsigned metrics) {
    Pairs sum = {0};
    bool started = false;
    EACH (item, &comparison->cases) {
        if (item->left_out) {
            continue;
        }
        Pairs pairs = pairs_of(arena, item, metrics);
        if (started) {
            pairs_accumulate(&sum, &pairs);
        } else {
            sum = pairs;
            started = true;
        }
    }
    EACH (difference, &sum.differences) {
        *difference /= (double)comparison->counted;
    }
    return sum.differences;
}

Estimate comparison_of_metrics_paired(const Comparison *comparison, unsigned metrics) {
    SCOPED_ARENA(scratch);
    NumberList differences = mean_differences(&scratch, comparison, metrics);
    return estimate_exp(paired_estimate(&differences, comparison->alpha));
}

static Pairs prepare_case(Arena *arena, CaseComparison *item) {
    SCOPED_ARENA(scratch);
    NumberList before = case_sorted_sums(&scratch, item->before, 1U << METRIC_WALL);
    NumberList after = case_sorted_sums(&scratch, item->after, 1U << METRIC_WALL);
    case_comparison_summarise(item, &before, &after);
    arena_release(&scratch);

    Pairs pairs = pairs_of(arena, item, 1U << METRIC_WALL);
    item->pairs = pairs.differences.count;
    if (!item->left_out && item->pairs == 0) {
        item->left_out = "no round succeeded on both sides";
    }
    return pairs;
}

static void judge_cases(Comparison *comparison) {
    SCOPED_ARENA(scratch);
    Pairs *pairs = NEW_ARRAY(&scratch, Pairs, comparison->cases.count);
    for (size_t i = 0; i < comparison->cases.count; i++) {
        pairs[i] = prepare_case(&scratch, &comparison->cases.items[i]);
        comparison->counted += !comparison->cases.items[i].left_out;
    }
    for (size_t i = 0; i < comparison->cases.count; i++) {
        CaseComparison *item = &comparison->cases.items[i];
        if (!item->left_out) {
            double alpha = comparison->alpha / (double)comparison->counted;
            Estimate speedup = estimate_exp(paired_estimate(&pairs[i].differences, alpha));
            item->speedup = estimate_widen(speedup, case_comparison_tick_factor(item));
            item->verdict = verdict_of(item->speedup);
            item->total_ratio = pairs[i].total_ratio;
        }
    }
}

static void judge_overall(Comparison *comparison) {
    double share = 1 / (double)comparison->counted;
    double tick_factor = 1;
    comparison->total_ratio = 1;
    EACH (item, &comparison->cases) {
        if (!item->left_out) {
            tick_factor *= pow(case_comparison_tick_factor(item), share);
            comparison->total_ratio *= pow(item->total_ratio, share);
            /* The overall figures, if this case is the only one. */
            comparison->speedup = item->speedup;
            comparison->rounds = item->pairs;
        }
    }
    if (comparison->counted > 1) {
        SCOPED_ARENA(scratch);
        NumberList differences = mean_differences(&scratch, comparison, 1U << METRIC_WALL);
        Estimate speedup = estimate_exp(paired_estimate(&differences, comparison->alpha));
        comparison->speedup = estimate_widen(speedup, tick_factor);
        comparison->rounds = differences.count;
    }
    comparison->verdict = verdict_of(comparison->speedup);
    Estimate usual = estimate_widen(comparison->speedup, tail_margin);
    comparison->tail = comparison->total_ratio < usual.low || comparison->total_ratio > usual.high;
}

void comparison_judge_paired(Comparison *comparison) {
    judge_cases(comparison);
    if (comparison->counted > 0) {
        judge_overall(comparison);
        return;
    }
    EACH (item, &comparison->cases) {
        comparison->rounds = item->pairs > comparison->rounds ? item->pairs : comparison->rounds;
    }
}
