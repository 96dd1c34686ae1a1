/* The cost of a region of contrib/benchbook.h, against two reads of the clock in the same rounds.
 * Fails when a region costs more than those and 20 ns. */
#include "../../contrib/benchbook.h"

enum {
    ROUNDS = 2001,
    CALLS = 10000,
    NAMES = 50,
    ALLOWANCE_NS = 20,
};

static char names[NAMES][32];

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void two_clock_reads(const char *name) {
    struct timespec now;
    (void)name;
    clock_gettime(CLOCK_MONOTONIC, &now);
    clock_gettime(CLOCK_MONOTONIC, &now);
}

static void start_and_stop(const char *name) {
    (void)name;
    benchbook_start("parse");
    benchbook_stop();
}

static void scope(const char *name) {
    (void)name;
    BENCHBOOK_SCOPE("solve");
}

static void one_of_many(const char *name) {
    benchbook_start(name);
    benchbook_stop();
}

static const struct {
    const char *name;
    void (*run)(const char *name);
} ways[] = {
    {"two clock reads", two_clock_reads},
    {"start and stop", start_and_stop},
    {"scope", scope},
    {"one of 50 regions", one_of_many},
};

enum {
    WAYS = sizeof ways / sizeof ways[0]
};

static int ascending(const void *left, const void *right) {
    double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

static double median(double *values) {
    qsort(values, ROUNDS, sizeof *values, ascending);
    return values[ROUNDS / 2];
}

int main(void) {
    static double costs[WAYS][ROUNDS];
    static double extras[WAYS][ROUNDS];
    setenv("BENCHBOOK_REGIONS", "/dev/null", 1);
    for (int i = 0; i < NAMES; i++) {
        snprintf(names[i], sizeof names[i], "a stage of the work, %d", i);
    }
    for (int round = 0; round < ROUNDS; round++) {
        for (int way = 0; way < WAYS; way++) {
            double started = now_ns();
            for (int call = 0; call < CALLS; call++) {
                ways[way].run(names[call % NAMES]);
            }
            costs[way][round] = (now_ns() - started) / CALLS;
            extras[way][round] = costs[way][round] - costs[0][round];
        }
    }
    int too_slow = 0;
    for (int way = 0; way < WAYS; way++) {
        double extra = median(extras[way]);
        printf("%-18s %6.1f ns  %+5.1f ns\n", ways[way].name, median(costs[way]), extra);
        too_slow |= extra > ALLOWANCE_NS;
    }
    return too_slow;
}
