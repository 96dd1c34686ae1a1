#include "analysis/distortion.h"

#include "stats/distributions.h"
#include "stats/summary.h"
#include "stats/unpaired.h"

enum {
    FEWEST_TO_DISAGREE = 3,
    FEWEST_TO_BE_STEADY = 6, /* pairs of neighbouring rounds */
    FEWEST_TO_BE_GROSS = 8,
};

static const double most_change = 1.10;
/* Sides that lose 8% and 6% to each other's use of the cache already have a ratio that is 2% off.
 */
static const double most_steady_change = 1.04;
static const double gross_change = 1.25;
/* A command that ends within its first turn differs by this much on a warmer CPU. */
static const double least_change_ns = 0.5e6;
/* Half of a gain of 1%, which slices are meant to settle. */
static const double least_disagreement = 1.005;
static const double welch_alpha = 0.01;
static const double ranks_alpha = 0.05;

bool metric_survives_slicing(const char *name) {
    const Metric *metric = metric_built_in(name);
    return metric_is(metric, METRIC_WALL) || metric_is(metric, METRIC_CPU) ||
           metric_is(metric, METRIC_MAX_RSS);
}

static int32_t layout_in(const Case *item, int32_t round) {
    size_t index = (size_t)round - 1;
    return index < item->samples.count ? item->samples.items[index].layout : 0;
}

/* Sliced over plain, of each two neighbouring rounds of one layout, between which the machine
 * drifts least. */
static NumberList neighbours_ratios(Arena *arena, const Case *item, const Series *plain,
                                    const Series *sliced) {
    NumberList ratios = {0};
    for (size_t i = 0; i < plain->values.count; i++) {
        for (int step = -1; step <= 1; step += 2) {
            double alone = plain->values.items[i];
            int32_t round = series_round(plain, i);
            double value = series_value(sliced, round + step);
            if (value > 0 && alone > 0 && layout_in(item, round) == layout_in(item, round + step)) {
                LIST_ADD(arena, &ratios, fabs(value - alone) < least_change_ns ? 1 : value / alone);
            }
        }
    }
    stats_sort(&ratios);
    return ratios;
}

/* Where wall and CPU time are equal, the neighbours' share was taken off. These are the others. */
static NumberList sliced_times_with_waits(Arena *arena, const Case *item) {
    Series wall = case_sliced_values(arena, item, metric_name(METRIC_WALL));
    Series cpu = case_sliced_values(arena, item, metric_name(METRIC_CPU));
    NumberList times = {0};
    for (size_t i = 0; i < wall.values.count; i++) {
        if (wall.values.items[i] != series_value(&cpu, series_round(&wall, i))) {
            LIST_ADD(arena, &times, wall.values.items[i]);
        }
    }
    return times;
}

/* By CPU time, which a neighbour on the same CPU does not add to as it does to wall time. */
static Distortion of_side(const Run *run, const Case *item) {
    SCOPED_ARENA(scratch);
    Series plain = case_values(&scratch, item, metric_name(METRIC_CPU));
    Series sliced = case_sliced_values(&scratch, item, metric_name(METRIC_CPU));
    NumberList ratios = neighbours_ratios(&scratch, item, &plain, &sliced);
    double factor = stats_median(&ratios);
    bool is_steady =
        ratios.count >= FEWEST_TO_BE_STEADY && stats_quantile(&ratios, 0.25) > most_steady_change;
    if (is_steady || factor > most_change || factor < 1 / most_change) {
        bool is_gross = ratios.count >= FEWEST_TO_BE_GROSS &&
                        (ratios.items[0] > gross_change || *LIST_LAST(&ratios) < 1 / gross_change);
        return (Distortion){factor > 1 ? DISTORTION_MORE_WORK : DISTORTION_LESS_TIME, run,
                            item->name, factor, is_gross};
    }
    NumberList alone = case_values(&scratch, item, metric_name(METRIC_WALL)).values;
    NumberList with_waits = sliced_times_with_waits(&scratch, item);
    stats_sort(&alone);
    double shortest = stats_quantile(&alone, 0);
    double usual = stats_sort_for_median(&with_waits);
    bool is_short = usual * most_change + least_change_ns < shortest;
    return (Distortion){is_short ? DISTORTION_LESS_TIME : DISTORTION_NONE, run, item->name,
                        usual / shortest};
}

static NumberList log_speedups(Arena *arena, Series before, Series after) {
    NumberList logarithms = {0};
    for (size_t i = 0; i < after.values.count; i++) {
        double each = log(series_value(&before, series_round(&after, i)) / after.values.items[i]);
        if (isfinite(each)) {
            LIST_ADD(arena, &logarithms, each);
        }
    }
    return logarithms;
}

static double variance_of_mean(const NumberList *values) {
    return pow(stats_stddev(values), 2) / (double)values->count;
}

/* Whether the neighbours' share was taken off most of the sliced wall times. */
static bool is_timed_by_cpu(const Case *item) {
    SCOPED_ARENA(scratch);
    return sliced_times_with_waits(&scratch, item).count * 2 < case_count_sliced(item);
}

/* Welch's test, with the fewer degrees of freedom, needs only three plain rounds; a test of ranks
 * is not blinded by one that was disturbed. Where they can, they go by CPU time, since a
 * neighbour's noise in the plain wall times would hide a disagreement. */
static Distortion of_speedup(const Run *run, const Case *before, const Case *after) {
    SCOPED_ARENA(scratch);
    const char *name = metric_name(is_timed_by_cpu(after) ? METRIC_CPU : METRIC_WALL);
    NumberList plain = log_speedups(&scratch, case_values(&scratch, before, name),
                                    case_values(&scratch, after, name));
    NumberList sliced = log_speedups(&scratch, case_sliced_values(&scratch, before, name),
                                     case_sliced_values(&scratch, after, name));
    size_t fewer = plain.count < sliced.count ? plain.count : sliced.count;
    if (fewer < FEWEST_TO_DISAGREE) {
        return (Distortion){0};
    }
    double gap = stats_sort_for_median(&sliced) - stats_sort_for_median(&plain);
    double cases = (double)run->cases.count;
    double allowed = t_quantile(1 - welch_alpha / 2 / cases, fewer - 1) *
                     sqrt(variance_of_mean(&plain) + variance_of_mean(&sliced));
    bool disagrees = fabs(gap) > log(least_disagreement) &&
                     (fabs(stats_mean(&sliced) - stats_mean(&plain)) > allowed ||
                      unpaired_p(&plain, &sliced) < ranks_alpha / cases);
    return (Distortion){disagrees ? DISTORTION_DISAGREES : DISTORTION_NONE, run, after->name,
                        exp(gap)};
}

Distortion distortion_between(const Run *before, const Run *after) {
    Distortion found = {0};
    /* The sides of a sliced session have the same cases. */
    for (size_t i = 0; !found.kind && i < before->cases.count && i < after->cases.count; i++) {
        found = of_side(before, &before->cases.items[i]);
        found = found.kind ? found : of_side(after, &after->cases.items[i]);
        found =
            found.kind ? found : of_speedup(after, &before->cases.items[i], &after->cases.items[i]);
    }
    return found;
}

/* The warning stands for what the two do not show: another side, or a command that stalled. A run
 * that was killed never got one. */
bool sliced_rounds_decide(const Run *before, const Run *after) {
    return after->cases.count > 0 && case_count_sliced(LIST_LAST(&after->cases)) > 0 &&
           !warnings_have(&before->warnings, SLICING_DISTORTS) &&
           !warnings_have(&after->warnings, SLICING_DISTORTS) &&
           !distortion_between(before, after).kind;
}
