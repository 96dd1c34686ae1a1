#include "stats/unpaired.h"

#include "stats/distributions.h"
#include "stats/summary.h"

#include <stdbool.h>

enum {
    MOST_EXACT = 25
};

static bool too_few(const NumberList *before, const NumberList *after) {
    return before->count < UNPAIRED_FEWEST || after->count < UNPAIRED_FEWEST;
}

Estimate unpaired_difference(const NumberList *before, const NumberList *after) {
    Estimate first = stats_median_interval(before);
    Estimate second = stats_median_interval(after);
    if (too_few(before, after)) {
        return estimate_without_interval(first.value - second.value);
    }
    return (Estimate){first.value - second.value, first.low - second.high, first.high - second.low};
}

Estimate unpaired_ratio(const NumberList *before, const NumberList *after) {
    Estimate top = stats_median_interval(before);
    Estimate bottom = stats_median_interval(after);
    /* A clock that read zero leaves an end unbounded. */
    if (too_few(before, after) || top.low <= 0 || bottom.low <= 0) {
        return estimate_without_interval(top.value / bottom.value);
    }
    return (Estimate){top.value / bottom.value, top.low / bottom.high, top.high / bottom.low};
}

/* Ranks are doubled, so that the mean rank of a tie is a whole number. */
typedef struct {
    uint64_t before_sum;
    double tie_term;
    size_t running[2 * MOST_EXACT + 1]; /* the sum of the i lowest, for as many as fit */
} Ranking;

static size_t skip_equal(const NumberList *sorted, size_t *position, double value) {
    size_t start = *position;
    while (*position < sorted->count && sorted->items[*position] == value) {
        ++*position;
    }
    return *position - start;
}

static Ranking rank_together(const NumberList *before, const NumberList *after) {
    Ranking ranking = {0};
    for (size_t i = 0, j = 0; i < before->count || j < after->count;) {
        size_t seen = i + j;
        double value = fmin(i < before->count ? before->items[i] : INFINITY,
                            j < after->count ? after->items[j] : INFINITY);
        size_t ours = skip_equal(before, &i, value);
        size_t tied = ours + skip_equal(after, &j, value);
        size_t rank = 2 * seen + tied + 1;
        ranking.before_sum += (uint64_t)ours * rank;
        ranking.tie_term += (double)tied * ((double)tied * (double)tied - 1);
        for (size_t k = seen + 1; k <= seen + tied && k < COUNT_OF(ranking.running); k++) {
            ranking.running[k] = ranking.running[k - 1] + rank;
        }
    }
    return ranking;
}

/* Counts the ways in which n of the ranks can add up to each sum. */
static double exact_p(const Ranking *ranking, size_t n, size_t m) {
    SCOPED_ARENA(scratch);
    const size_t *running = ranking->running;
    size_t width = running[n + m] - running[m] + 1;
    double *ways = NEW_ARRAY(&scratch, double, (n + 1) * width);
    ways[0] = 1;
    for (size_t seen = 0; seen < n + m; seen++) {
        size_t rank = running[seen + 1] - running[seen];
        for (size_t size = seen < n ? seen + 1 : n; size > 0 && size + m > seen; size--) {
            size_t highest = running[seen] - running[seen + 1 - size];
            for (size_t sum = running[size - 1]; sum <= highest; sum++) {
                ways[size * width + sum + rank] += ways[(size - 1) * width + sum];
            }
        }
    }
    double *chosen = &ways[n * width];
    size_t observed = ranking->before_sum;
    double all = stats_sum(&(NumberList){chosen, width});
    double below = stats_sum(&(NumberList){chosen, observed + 1});
    double above = all - below + chosen[observed];
    return fmin(1, 2 * fmin(below, above) / all);
}

static double normal_p(const Ranking *ranking, double n, double m) {
    double ties = ranking->tie_term / ((n + m) * (n + m - 1));
    double variance = n * m / 12 * (n + m + 1 - ties);
    double gap = fabs((double)ranking->before_sum - n * (n + m + 1)) / 2;
    return variance > 0 ? fmin(1, 2 * normal_tail((gap - 0.5) / sqrt(variance))) : 1;
}

double unpaired_p(const NumberList *before, const NumberList *after) {
    if (too_few(before, after)) {
        return NAN;
    }
    Ranking ranking = rank_together(before, after);
    return before->count > MOST_EXACT || after->count > MOST_EXACT
               ? normal_p(&ranking, (double)before->count, (double)after->count)
               : exact_p(&ranking, before->count, after->count);
}
