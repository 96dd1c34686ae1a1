#include "stats/modes.h"

#include "base/random.h"
#include "stats/summary.h"

#include <stdbool.h>
#include <string.h>

enum {
    FEWEST_VALUES = 10,
    MOST_VALUES = 200,
    FEWEST_IN_GROUP = 3,
    FEWEST_IN_PART = 4,
    VALUES_PER_STRAGGLER = 50, /* that may lie between two groups, on each side of the middle */
    SHIFTS_TRIED = 20,
};

static const double least_group_share = 0.1;
static const double least_part_share = 0.15;
static const double overlapping_share = 0.1;

/* One value from each stretch, at a scattered place: a fixed stride would miss a period. */
static size_t pick(const NumberList *values, double *picked) {
    Random random = {1};
    size_t count = values->count < MOST_VALUES ? values->count : MOST_VALUES;
    for (size_t i = 0; i < count; i++) {
        size_t start = i * values->count / count;
        size_t length = (i + 1) * values->count / count - start;
        picked[i] = values->items[start + random_next(&random) % length];
    }
    return count;
}

static NumberList stretch(double *values, size_t from, size_t to) {
    return (NumberList){.items = values + from, .count = to - from};
}

static double factor_between(Modes modes) {
    return modes.kind ? fmax(modes.first / modes.second, modes.second / modes.first) : 1;
}

static double spread_of(const NumberList *sorted) {
    return stats_quantile(sorted, 0.75) / stats_quantile(sorted, 0.25);
}

/* Two groups have a gap between them that is twice as wide as the middle half of either. */
static Modes widest_groups(double *sorted, size_t count) {
    Modes best = {0};
    size_t fewest = (size_t)fmax(FEWEST_IN_GROUP, ceil(least_group_share * (double)count));
    size_t stragglers = count / VALUES_PER_STRAGGLER;
    for (size_t at = fewest; at + fewest <= count; at++) {
        NumberList quick = stretch(sorted, 0, at);
        NumberList slow = stretch(sorted, at, count);
        double gap = sorted[at + stragglers] / sorted[at - 1 - stragglers];
        double spread = fmax(spread_of(&quick), spread_of(&slow));
        Modes modes = {MODES_GROUPS, stats_median(&quick), stats_median(&slow),
                       (double)at / (double)count};
        if (gap > spread * spread && factor_between(modes) > factor_between(best)) {
            best = modes;
        }
    }
    return best;
}

static bool lies_below(const NumberList *lower, const NumberList *upper) {
    double gap =
        stats_quantile(upper, overlapping_share) / stats_quantile(lower, 1 - overlapping_share);
    return gap > fmax(spread_of(lower), spread_of(upper));
}

/* At a shift, nearly all that came before lies clear of nearly all that came after. */
static Modes widest_shift(const double *values, size_t count) {
    Modes best = {0};
    double copy[MOST_VALUES];
    size_t fewest = (size_t)fmax(FEWEST_IN_PART, ceil(least_part_share * (double)count));
    for (size_t at = fewest; at + fewest <= count; at += 1 + count / SHIFTS_TRIED / 2) {
        memcpy(copy, values, count * sizeof *copy);
        NumberList early = stretch(copy, 0, at);
        NumberList late = stretch(copy, at, count);
        Modes modes = {MODES_SHIFT, stats_sort_for_median(&early), stats_sort_for_median(&late),
                       (double)at / (double)count};
        if ((lies_below(&early, &late) || lies_below(&late, &early)) &&
            factor_between(modes) > factor_between(best)) {
            best = modes;
        }
    }
    return best;
}

static bool is_marked(Modes modes, double least_factor, double tick) {
    return factor_between(modes) >= least_factor &&
           !(fabs(modes.first - modes.second) < 1.5 * tick);
}

Modes modes_find(const NumberList *values, double least_factor, double tick) {
    if (values->count < FEWEST_VALUES) {
        return (Modes){0};
    }
    double in_order[MOST_VALUES];
    double sorted[MOST_VALUES];
    size_t count = pick(values, in_order);
    memcpy(sorted, in_order, count * sizeof *sorted);
    NumberList all = stretch(sorted, 0, count);
    stats_sort(&all);
    if (sorted[0] <= 0 || sorted[count - 2] / sorted[1] < least_factor) {
        return (Modes){0};
    }
    Modes modes = widest_shift(in_order, count);
    if (!is_marked(modes, least_factor, tick)) {
        modes = widest_groups(sorted, count);
    }
    return is_marked(modes, least_factor, tick) ? modes : (Modes){0};
}
