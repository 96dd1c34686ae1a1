/* The estimate and both ends of its interval are order statistics of the n(n+1)/2 Walsh averages
 * (d[i] + d[j]) / 2, i <= j. They are never stored: over sorted differences, one linear pass counts
 * those below a pivot, and a few dozen passes close in on any rank. */
#include "stats/paired.h"

#include "stats/distributions.h"
#include "stats/summary.h"

enum {
    MOST_EXACT = 50,
    /* The cut lies in the lower half of the signed-rank sums, which is all that is tabulated. */
    MOST_EXACT_SUM = MOST_EXACT * (MOST_EXACT + 1) / 4,
};

static uint64_t walsh_count(size_t n) {
    return (uint64_t)n * (n + 1) / 2;
}

static uint64_t exact_cut(size_t n, double alpha) {
    double ways[MOST_EXACT_SUM + 1] = {1};
    size_t half = walsh_count(n) / 2;
    for (size_t rank = 1; rank <= n; rank++) {
        for (size_t sum = half; sum >= rank; sum--) {
            ways[sum] += ways[sum - rank];
        }
    }
    double allowed = ldexp(alpha / 2, (int)n);
    size_t cut = 0;
    while (cut < half && ways[cut] <= allowed) {
        allowed -= ways[cut++];
    }
    return cut;
}

/* How many Walsh averages in from each end the interval lies; 0 when there is none. */
static uint64_t signed_rank_cut(size_t n, double alpha) {
    if (n > MOST_EXACT) {
        double count = (double)walsh_count(n);
        double spread = sqrt(count * (2 * (double)n + 1) / 12);
        return (uint64_t)fmax(0, floor(count / 2 + normal_quantile(alpha / 2) * spread + 0.5));
    }
    /* A report asks the same question for every experiment. */
    static struct {
        double alpha;
        uint64_t cut;
    } known[MOST_EXACT + 1];
    if (known[n].alpha != alpha) {
        known[n].alpha = alpha;
        known[n].cut = exact_cut(n, alpha);
    }
    return known[n].cut;
}

size_t paired_fewest(double alpha) {
    size_t n = 1;
    while (signed_rank_cut(n, alpha) == 0) {
        n++;
    }
    return n;
}

/* The sums d[i] + d[j] on either side of a pivot. */
typedef struct {
    uint64_t count; /* of those up to it */
    double below;   /* the greatest of them */
    double above;   /* the least of the others */
} Split;

static Split split_at(const NumberList *sorted, double pivot) {
    const double *d = sorted->items;
    Split split = {0, -INFINITY, INFINITY};
    size_t end = sorted->count; /* row i is within the pivot for i <= j < end */
    for (size_t i = 0; i < end;) {
        double sum = d[i] + d[end - 1];
        if (sum <= pivot) {
            split.below = sum > split.below ? sum : split.below;
            split.count += end - i;
            i++;
        } else {
            split.above = sum < split.above ? sum : split.above;
            end--;
        }
    }
    return split;
}

/* The Walsh average of this rank, from 1. */
static double walsh_select(const NumberList *sorted, uint64_t rank) {
    double low = 2 * sorted->items[0];
    double high = 2 * *LIST_LAST(sorted);
    uint64_t under_low = 0;
    uint64_t up_to_high = walsh_count(sorted->count);
    /* Interpolating is quick where the sums are smooth; halving bounds the rest. */
    for (unsigned step = 0; low < high; step++) {
        double share = (double)(rank - under_low) / (double)(up_to_high - under_low + 1);
        double pivot = low + (high - low) * (step % 3 == 2 ? 0.5 : share);
        Split split = split_at(sorted, pivot < high ? pivot : low);
        if (split.count == rank) {
            return split.below / 2;
        }
        if (split.count > rank) {
            high = split.below;
            up_to_high = split.count;
        } else {
            low = split.above;
            under_low = split.count;
        }
    }
    return low / 2;
}

static double walsh_median(const NumberList *sorted) {
    uint64_t count = walsh_count(sorted->count);
    double lower = walsh_select(sorted, (count + 1) / 2);
    Split split = split_at(sorted, 2 * lower);
    return split.count > count / 2 ? lower : (lower + split.above / 2) / 2;
}

Estimate paired_estimate(NumberList *differences, double alpha) {
    if (differences->count == 0) {
        return estimate_without_interval(NAN);
    }
    stats_sort(differences);
    Estimate estimate = estimate_without_interval(walsh_median(differences));
    uint64_t cut = signed_rank_cut(differences->count, alpha);
    if (cut > 0) {
        estimate.low = walsh_select(differences, cut);
        estimate.high = walsh_select(differences, walsh_count(differences->count) + 1 - cut);
    }
    return estimate;
}
