/* Replays recorded noise through the judging and stopping code. Each round takes the trace's next
 * two times and deals them to the sides at random; a planted speedup divides the time after.
 * The figures that this prints are those in docs/statistics.md. */
#include "paired_runs.h"
#include "unit.h"

#include "analysis/comparison.h"
#include "analysis/stopping.h"
#include "base/random.h"

static const char *const trace_names[] = {"cpu-ambient", "cpu-bursty",   "mem-ambient",
                                          "mem-bursty",  "gzip-ambient", "gzip-bursty"};

typedef enum {
    DESIGN_FIXED,      /* shuffled rounds, one look */
    DESIGN_SEQUENTIAL, /* shuffled rounds, until settled */
    DESIGN_BLOCKS,     /* all of one side, then all of the other */
    DESIGN_FAR_BLOCKS, /* the same, half a trace apart */
} Design;

enum {
    FIXED_ROUNDS = 30
};

typedef struct {
    double shares[COUNT_OF(verdict_names)];
    double median_rounds;
} Tally;

static Comparison *trial(Arena *arena, Random *random, const NumberList *trace, Design design,
                         double speedup) {
    bool sequential = design == DESIGN_SEQUENTIAL;
    bool shuffled = sequential || design == DESIGN_FIXED;
    RunPair pair =
        shuffled ? runs_paired(arena, stopping_alpha(1, 1, sequential)) : runs_apart(arena);
    Case *before = run_add_case(arena, pair.before, "default");
    Case *after = run_add_case(arena, pair.after, "default");
    size_t most = sequential ? stopping_last_look() : FIXED_ROUNDS;
    size_t gap = design == DESIGN_BLOCKS ? FIXED_ROUNDS : trace->count / 2;
    size_t start = random_next(random) % (trace->count - (shuffled ? 2 * most : most + gap));
    const double *times = trace->items + start;
    for (size_t round = 0; round < most; round++) {
        size_t order[] = {2 * round, 2 * round + 1};
        random_shuffle(random, order, COUNT_OF(order));
        add_time(arena, before, times[shuffled ? order[0] : round]);
        add_time(arena, after, times[shuffled ? order[1] : round + gap] / speedup);
        if (sequential && stopping_is_look(round + 1) &&
            stopping_look(pair.before, pair.after, default_metric, &(StoppingAim){NAN, NAN})
                .settled) {
            break;
        }
    }
    return comparison_new(arena, pair.before, pair.after, default_metric, drift_default());
}

static Tally replay(const char *title, Design design, double speedup, size_t trials_per_trace) {
    Random random = {1};
    Tally tally = {0};
    NumberList rounds = {0};
    size_t trials = trials_per_trace * COUNT_OF(trace_names);
    for (size_t i = 0; i < COUNT_OF(trace_names); i++) {
        const char *name = text_printf(test_arena, "noise/%s.txt", trace_names[i]);
        NumberList trace = numbers_in(test_arena, fixture_text(test_arena, name));
        CU_ASSERT_TRUE(trace.count > 5000);
        for (size_t j = 0; j < trials_per_trace && trace.count > 5000; j++) {
            SCOPED_ARENA(scratch);
            const Comparison *comparison = trial(&scratch, &random, &trace, design, speedup);
            tally.shares[comparison->verdict] += 1 / (double)trials;
            LIST_ADD(test_arena, &rounds, (double)comparison->after->cases.items[0].samples.count);
        }
    }
    stats_sort(&rounds);
    tally.median_rounds = stats_median(&rounds);
    printf("\n    %s, %zu trials, median %g rounds:", title, trials, tally.median_rounds);
    for (size_t verdict = VERDICT_INCONCLUSIVE; verdict < COUNT_OF(tally.shares); verdict++) {
        if (tally.shares[verdict] > 0) {
            printf(" %s %.1f%%", verdict_names[verdict], 100 * tally.shares[verdict]);
        }
    }
    printf("\n");
    return tally;
}

static double called_different(Tally tally) {
    return tally.shares[VERDICT_FASTER] + tally.shares[VERDICT_SLOWER];
}

static void with_fixed_rounds_at_most_6_percent_of_verdicts_are_false(void) {
    CU_ASSERT_TRUE(called_different(replay("no change, fixed", DESIGN_FIXED, 1, 1000)) <= 0.06);
}

static void with_early_stopping_at_most_5_percent_of_verdicts_are_false(void) {
    CU_ASSERT_TRUE(called_different(replay("no change, stopping", DESIGN_SEQUENTIAL, 1, 300)) <=
                   0.05);
}

static void real_gains_are_found_in_few_rounds(void) {
    static const double rows[][3] = {
        /* speedup, most rounds in the median, least share called faster */
        {1.02, 160, 0.8},
        {1.05, 40, 0.95},
        {1.20, 10, 0.99},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *title = text_printf(test_arena, "%.2f times as fast", rows[i][0]);
        Tally tally = replay(title, DESIGN_SEQUENTIAL, rows[i][0], 300);
        CU_ASSERT_TRUE(tally.median_rounds <= rows[i][1]);
        CU_ASSERT_TRUE(tally.shares[VERDICT_FASTER] >= rows[i][2]);
    }
}

static void runs_measured_apart_often_look_different_but_seldom_get_a_verdict(void) {
    for (Design design = DESIGN_BLOCKS; design <= DESIGN_FAR_BLOCKS; design++) {
        Tally tally =
            replay(design == DESIGN_BLOCKS ? "no change, back to back" : "no change, apart", design,
                   1, 1000);
        CU_ASSERT_TRUE(tally.shares[VERDICT_LOOKS_FASTER] + tally.shares[VERDICT_LOOKS_SLOWER] >
                       0.25);
        CU_ASSERT_TRUE(called_different(tally) <= 0.1);
    }
}

SUITE(test_replay, TEST(with_fixed_rounds_at_most_6_percent_of_verdicts_are_false),
      TEST(with_early_stopping_at_most_5_percent_of_verdicts_are_false),
      TEST(real_gains_are_found_in_few_rounds),
      TEST(runs_measured_apart_often_look_different_but_seldom_get_a_verdict));
