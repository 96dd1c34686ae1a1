#include "analysis/split.h"

#include "stats/summary.h"

#include <math.h>
#include <stdlib.h>

enum {
    /* Each shard that has a case must build its benchmark, so a small one is not worth splitting.
     */
    SMALL_OF_A_SHARD = 4,
};

static const double longest_ns = 1e15; /* so that sums stay exact */

/* Cases that go to one shard together. */
typedef struct {
    SplitCase *cases;
    size_t count;
    int64_t weight;
    size_t benchmark;
    size_t order;
} Lot;

typedef LIST(Lot) LotList;

static double usual_ns(Arena *arena, const SplitSuite *suite) {
    NumberList known = {0};
    EACH (benchmark, suite) {
        EACH (item, &benchmark->cases) {
            if (!isnan(item->ns)) {
                LIST_ADD(arena, &known, item->ns);
            }
        }
    }
    return known.count > 0 ? stats_sort_for_median(&known) : 1e6;
}

/* Whole microseconds, which add up alike everywhere. */
static int64_t weigh(const SplitCase *cases, size_t count, double usual) {
    int64_t weight = 0;
    for (size_t i = 0; i < count; i++) {
        weight += 1 + (int64_t)(fmin(isnan(cases[i].ns) ? usual : cases[i].ns, longest_ns) / 1e3);
    }
    return weight;
}

static LotList make_lots(Arena *arena, const SplitSuite *suite, int64_t shards) {
    double usual = usual_ns(arena, suite);
    int64_t total = 0;
    EACH (benchmark, suite) {
        total += weigh(benchmark->cases.items, benchmark->cases.count, usual);
    }
    LotList lots = {0};
    EACH (benchmark, suite) {
        SplitCase *cases = benchmark->cases.items;
        size_t count = benchmark->cases.count;
        bool is_small = weigh(cases, count, usual) <= total / shards / SMALL_OF_A_SHARD;
        size_t step = benchmark->stays_whole || is_small ? count : 1;
        for (size_t i = 0; i < count; i += step) {
            Lot lot = {cases + i, step, weigh(cases + i, step, usual),
                       (size_t)(benchmark - suite->items), lots.count};
            LIST_ADD(arena, &lots, lot);
        }
    }
    return lots;
}

static int heaviest_first(const void *left, const void *right) {
    const Lot *one = left;
    const Lot *other = right;
    if (one->weight != other->weight) {
        return one->weight > other->weight ? -1 : 1;
    }
    return (one->order > other->order) - (one->order < other->order);
}

/* Each benchmark looks from another shard on, or one shard would get the largest input of all. */
static size_t least_loaded(const int64_t *loads, size_t count, size_t benchmark) {
    size_t least = benchmark % count;
    for (size_t i = 1; i < count; i++) {
        size_t next = (benchmark + i) % count;
        least = loads[next] < loads[least] ? next : least;
    }
    return least;
}

void split_deal(SplitSuite *suite, int64_t shards) {
    SCOPED_ARENA(scratch);
    LotList lots = make_lots(&scratch, suite, shards);
    int64_t *loads = NEW_ARRAY(&scratch, int64_t, (size_t)shards);
    if (lots.count > 0) {
        qsort(lots.items, lots.count, sizeof *lots.items, heaviest_first);
    }
    EACH (lot, &lots) {
        size_t chosen = least_loaded(loads, (size_t)shards, lot->benchmark);
        loads[chosen] += lot->weight;
        for (size_t i = 0; i < lot->count; i++) {
            lot->cases[i].shard = (int64_t)chosen + 1;
        }
    }
}
