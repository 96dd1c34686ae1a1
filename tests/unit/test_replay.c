/* Replays recorded noise through the judging and stopping code. Each round takes the trace's next
 * two times and deals them to the sides at random; a planted speedup divides the time after.
 * The figures that this prints are those in docs/statistics.md. */
#include "paired_runs.h"
#include "unit.h"

#include "analysis/comparison_outcome.h"
#include "analysis/stopping.h"
#include "analysis/two_modes.h"
#include "base/random.h"

#include <assert.h>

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
    Design design;
    double speedup; /* that is planted */
    double threshold;
    StoppingAim aim;
    size_t budget; /* the rounds that there is time for; 0 for as many as the rule takes */
} Setup;

typedef struct {
    double shares[COUNT_OF(verdict_names)];
    double confirmed;
    double failed; /* by the gate */
    double median_rounds;
} Tally;

static Setup plain(Design design, double speedup) {
    return (Setup){design, speedup, .aim = {NAN, NAN}};
}

static NumberList trace_at(size_t index) {
    const char *name = text_printf(test_arena, "noise/%s.txt", trace_names[index]);
    NumberList trace = numbers_in(test_arena, fixture_text(test_arena, name));
    assert(trace.count >= 6000);
    return trace;
}

static bool ends_after(size_t rounds, RunPair pair, const StoppingAim *aim) {
    if (!stopping_is_look(rounds)) {
        return false;
    }
    Look look = stopping_look(pair.before, pair.after, default_metric, aim);
    return stopping_ends(rounds, look.settled, look.precise);
}

static Comparison *trial(Arena *arena, Random *random, const NumberList *trace,
                         const Setup *setup) {
    bool sequential = setup->design == DESIGN_SEQUENTIAL;
    bool shuffled = sequential || setup->design == DESIGN_FIXED;
    double alpha = stopping_alpha(1, 1, sequential) * stopping_share(&setup->aim);
    RunPair pair = shuffled ? runs_paired(arena, alpha) : runs_apart(arena);
    pair.after->threshold = setup->threshold;
    Case *before = run_add_case(arena, pair.before, "default");
    Case *after = run_add_case(arena, pair.after, "default");
    size_t most = setup->budget ? setup->budget : sequential ? stopping_last_look() : FIXED_ROUNDS;
    size_t gap = setup->design == DESIGN_BLOCKS ? FIXED_ROUNDS : trace->count / 2;
    size_t start = random_next(random) % (trace->count - (shuffled ? 2 * most : most + gap));
    const double *times = trace->items + start;
    for (size_t round = 0; round < most; round++) {
        size_t order[] = {2 * round, 2 * round + 1};
        random_shuffle(random, order, COUNT_OF(order));
        add_time(arena, before, times[shuffled ? order[0] : round]);
        add_time(arena, after, times[shuffled ? order[1] : round + gap] / setup->speedup);
        if (sequential && ends_after(round + 1, pair, &setup->aim)) {
            break;
        }
    }
    Comparison *comparison =
        comparison_new(arena, pair.before, pair.after, default_metric, drift_default());
    comparison_test_hypothesis(comparison, setup->aim.expect);
    return comparison;
}

static Tally replay(const char *title, Setup setup, size_t trials_per_trace) {
    Random random = {1};
    Tally tally = {0};
    NumberList rounds = {0};
    size_t trials = trials_per_trace * COUNT_OF(trace_names);
    double one = 1 / (double)trials;
    for (size_t i = 0; i < COUNT_OF(trace_names); i++) {
        NumberList trace = trace_at(i);
        for (size_t j = 0; j < trials_per_trace; j++) {
            SCOPED_ARENA(scratch);
            const Comparison *comparison = trial(&scratch, &random, &trace, &setup);
            LimitState state = limit_state_of(comparison->cases.items, 1, setup.aim.max_slowdown);
            tally.shares[comparison->verdict] += one;
            tally.confirmed += comparison->outcome == OUTCOME_CONFIRMED ? one : 0;
            tally.failed += state == LIMIT_EXCEEDED ? one : 0;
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
    if (!isnan(setup.aim.expect)) {
        printf(", confirmed %.1f%%", 100 * tally.confirmed);
    }
    if (!isnan(setup.aim.max_slowdown)) {
        printf(", failed %.1f%%", 100 * tally.failed);
    }
    printf("\n");
    return tally;
}

static double called_different(Tally tally) {
    return tally.shares[VERDICT_FASTER] + tally.shares[VERDICT_SLOWER];
}

static void with_fixed_rounds_at_most_6_percent_of_verdicts_are_false(void) {
    CU_ASSERT_TRUE(called_different(replay("no change, fixed", plain(DESIGN_FIXED, 1), 1000)) <=
                   0.06);
}

static void with_early_stopping_at_most_5_percent_of_verdicts_are_false(void) {
    CU_ASSERT_TRUE(
        called_different(replay("no change, stopping", plain(DESIGN_SEQUENTIAL, 1), 300)) <= 0.05);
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
        Tally tally = replay(title, plain(DESIGN_SEQUENTIAL, rows[i][0]), 300);
        CU_ASSERT_TRUE(tally.median_rounds <= rows[i][1]);
        CU_ASSERT_TRUE(tally.shares[VERDICT_FASTER] >= rows[i][2]);
    }
}

static void runs_measured_apart_often_look_different_but_seldom_get_a_verdict(void) {
    for (Design design = DESIGN_BLOCKS; design <= DESIGN_FAR_BLOCKS; design++) {
        Tally tally =
            replay(design == DESIGN_BLOCKS ? "no change, back to back" : "no change, apart",
                   plain(design, 1), 1000);
        CU_ASSERT_TRUE(tally.shares[VERDICT_LOOKS_FASTER] + tally.shares[VERDICT_LOOKS_SLOWER] >
                       0.25);
        CU_ASSERT_TRUE(called_different(tally) <= 0.1);
    }
}

static void every_other_rule_keeps_the_bound_on_false_verdicts(void) {
    static const struct {
        const char *title;
        Setup setup;
    } rules[] = {
        {"no change, threshold 0.1%", {DESIGN_SEQUENTIAL, 1, 0.001, {NAN, NAN}}},
        {"no change, 1% predicted", {DESIGN_SEQUENTIAL, 1, 0.005, {1.01, NAN}}},
        {"no change, precision 2%",
         {DESIGN_SEQUENTIAL, 1, 0.001, {NAN, NAN, .precision = 0.02}, 2900}},
        {"no change, a budget of 100 rounds", {DESIGN_SEQUENTIAL, 1, 0.001, {NAN, NAN}, 100}},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        CU_ASSERT_TRUE(called_different(replay(rules[i].title, rules[i].setup, 100)) <= 0.05);
    }
    /* Only one end of the interval can fail a gate, so it has half the level. */
    Setup at_the_limit = {DESIGN_SEQUENTIAL, 1 / 1.05, .aim = {NAN, 0.05}};
    CU_ASSERT_TRUE(replay("a gate, at its limit", at_the_limit, 100).failed <= 0.025);
}

static void a_gain_of_1_percent_is_found_where_it_is_predicted(void) {
    Setup setup = {
        DESIGN_SEQUENTIAL, 1.01, threshold_for_prediction(DEFAULT_THRESHOLD, 1.01), {1.01, NAN}};
    Tally tally = replay("1.01 times as fast, as predicted", setup, 50);
    CU_ASSERT_TRUE(tally.shares[VERDICT_FASTER] >= 0.6);
    CU_ASSERT_TRUE(tally.shares[VERDICT_SAME] + tally.shares[VERDICT_SLOWER] <= 0.01);
}

/* Of runs with consecutive times. Every `period`-th is `factor` times as long; with a period of 0,
 * the second half. */
static double share_with_two_modes(size_t cases, size_t samples, double factor, size_t period) {
    enum {
        TRIALS = 200
    };
    Random random = {1};
    printf("\n    two modes, %zu case(s) of %zu samples, planted %g every %zu:", cases, samples,
           factor, period);
    double share = 0;
    size_t traces = COUNT_OF(trace_names);
    for (size_t i = 0; i < traces; i++) {
        NumberList trace = trace_at(i);
        double warned = 0;
        for (size_t j = 0; j < TRIALS; j++) {
            SCOPED_ARENA(scratch);
            const double *time =
                trace.items + random_next(&random) % (trace.count - cases * samples);
            Run *run = run_new(&scratch, "test", ROLE_MEASURED);
            for (size_t k = 0; k < cases; k++) {
                Case *item = run_add_case(&scratch, run, "case");
                for (size_t n = 0; n < samples; n++) {
                    bool is_planted = period ? n % period == 0 : 2 * n >= samples;
                    add_time(&scratch, item, *time++ * (is_planted ? factor : 1));
                }
            }
            warned += two_modes_of(run, default_metric, NULL).cases > 0;
        }
        printf(" %s %.1f%%", trace_names[i], 100 * warned / TRIALS);
        share += warned / TRIALS / (double)traces;
    }
    printf("; all %.1f%%\n", 100 * share);
    return share;
}

static void two_modes_are_seldom_seen_in_noise_and_mostly_where_they_are_planted(void) {
    CU_ASSERT_TRUE(share_with_two_modes(1, 10, 1, 0) <= 0.1);
    CU_ASSERT_TRUE(share_with_two_modes(1, 30, 1, 0) <= 0.1);
    CU_ASSERT_TRUE(share_with_two_modes(1, 300, 1, 0) <= 0.1);
    CU_ASSERT_TRUE(share_with_two_modes(8, 30, 1, 0) <= 0.1);
    CU_ASSERT_TRUE(share_with_two_modes(1, 30, 0.1, 5) >= 0.8);
    CU_ASSERT_TRUE(share_with_two_modes(1, 30, 3, 0) >= 0.8);
}

SUITE(test_replay, TEST(every_other_rule_keeps_the_bound_on_false_verdicts),
      TEST(a_gain_of_1_percent_is_found_where_it_is_predicted),
      TEST(two_modes_are_seldom_seen_in_noise_and_mostly_where_they_are_planted),
      TEST(with_fixed_rounds_at_most_6_percent_of_verdicts_are_false),
      TEST(with_early_stopping_at_most_5_percent_of_verdicts_are_false),
      TEST(real_gains_are_found_in_few_rounds),
      TEST(runs_measured_apart_often_look_different_but_seldom_get_a_verdict));
