#include "paired_runs.h"
#include "unit.h"

#include "analysis/advice.h"
#include "analysis/comparison_outcome.h"
#include "analysis/region_times.h"
#include "analysis/remedies.h"
#include "analysis/stopping.h"
#include "pages/comparison_sentences.h"

static Case *add_times(Run *run, const char *name, const char *times) {
    Case *item = run_add_case(test_arena, run, name);
    NumberList values = numbers_in(test_arena, times);
    EACH (value, &values) {
        add_time(test_arena, item, *value);
    }
    return item;
}

/* To the run's first case, from round 1; a 0 leaves the round without a value. */
static void add_series(Run *run, const Metric *metric, const char *text) {
    Series *series = case_series_for(test_arena, run->cases.items, metric);
    NumberList values = numbers_in(test_arena, text);
    for (int32_t i = 0; i < (int32_t)values.count; i++) {
        if (values.items[i] != 0 && metric->origin == ORIGIN_REGION) {
            series_add_calls(test_arena, series, i + 1, values.items[i], 1);
        } else if (values.items[i] != 0) {
            series_add(test_arena, series, i + 1, values.items[i]);
        }
    }
}

/* A case whose rounds give this speedup, within 0.1% either way. */
static void add_steady(RunPair pair, const char *name, double speedup, size_t rounds) {
    Case *before = run_add_case(test_arena, pair.before, name);
    Case *after = run_add_case(test_arena, pair.after, name);
    for (size_t i = 0; i < rounds; i++) {
        add_time(test_arena, before, 1000 * speedup * exp(0.001 * ((double)(i % 3) - 1)));
        add_time(test_arena, after, 1000);
    }
}

static Comparison *judged(RunPair pair, double expect) {
    Comparison *comparison =
        comparison_new(test_arena, pair.before, pair.after, default_metric, drift_default());
    comparison_test_hypothesis(comparison, expect);
    return comparison;
}

static bool warns(const Comparison *comparison, const char *code) {
    WarningList warnings = comparison_warnings(test_arena, comparison);
    return warnings_have(&warnings, code);
}

static bool is_settled(const Run *control, const Run *after, double expect, double max_slowdown) {
    return stopping_look(control, after, default_metric, &(StoppingAim){expect, max_slowdown})
        .settled;
}

static void expect_estimate(Estimate actual, const double *expected) {
    EXPECT_CLOSE(actual.value, expected[0], 1e-12);
    EXPECT_CLOSE(actual.low, expected[1], 1e-12);
    EXPECT_CLOSE(actual.high, expected[2], 1e-12);
}

static void controlled_runs_equal_the_naive_method(void) {
    StringList lines =
        text_split(test_arena, fixture_text(test_arena, "statistics/paired.txt"), '\n');
    REQUIRE(lines.count == 70);
    EACH (line, &lines) {
        const char **fields = text_split(test_arena, *line, ';').items;
        const double *given = numbers_in(test_arena, fields[2]).items;
        RunPair pair = runs_paired(test_arena, given[0]);
        add_times(pair.before, "default", fields[0]);
        add_times(pair.after, "default", fields[1]);
        Comparison *comparison = judged(pair, given[1]);
        expect_estimate(comparison->speedup, numbers_in(test_arena, fields[3]).items);
        EXPECT_TEXT(verdict_names[comparison->verdict], fields[4]);
        EXPECT_TEXT(outcome_names[outcome_of(comparison->speedup, given[1], DEFAULT_THRESHOLD)],
                    fields[5]);
    }
}

static void runs_measured_apart_equal_the_naive_method(void) {
    StringList lines =
        text_split(test_arena, fixture_text(test_arena, "statistics/unpaired.txt"), '\n');
    REQUIRE(lines.count == 62);
    EACH (line, &lines) {
        const char **fields = text_split(test_arena, *line, ';').items;
        const double *expected = numbers_in(test_arena, fields[3]).items;
        RunPair pair = runs_apart(test_arena);
        add_times(pair.before, "default", fields[0]);
        add_times(pair.after, "default", fields[1]);
        Drift drift = {.factor = strtod(fields[2], NULL)};
        Comparison *comparison =
            comparison_new(test_arena, pair.before, pair.after, default_metric, drift);
        expect_estimate(comparison->speedup, expected);
        EXPECT_CLOSE(comparison->cases.items[0].p, expected[3], 1e-9);
        EXPECT_TEXT(verdict_names[comparison->verdict], fields[4]);
    }
}

static void a_round_in_which_either_side_failed_forms_no_pair(void) {
    RunPair pair = runs_paired(test_arena, 0.05);
    add_times(pair.before, "default", "1 20 40 60 80 100 120 140 160")->samples.items[0].failed =
        true;
    add_times(pair.after, "default", "5 10 20 30 40 50 60 1")->samples.items[7].failed = true;
    Comparison *comparison = judged(pair, NAN);
    CU_ASSERT_EQUAL(comparison->rounds, 6);
    expect_estimate(comparison->speedup, (double[]){2, 2, 2});
}

static void several_cases_share_the_level_and_give_a_geometric_mean(void) {
    RunPair pair = runs_paired(test_arena, 0.05);
    add_times(pair.before, "small", "2 2 2 2 2 4");
    add_times(pair.after, "small", "1 1 1 1 1 1");
    add_times(pair.before, "big", "2 8 8 8 8 16");
    add_times(pair.after, "big", "1 1 1 1 1 1");
    Comparison *comparison = judged(pair, NAN);
    expect_estimate(comparison->speedup, (double[]){4, 2, 8});
    /* Six rounds reach 0.05, but not its half. */
    CU_ASSERT_EQUAL(comparison->verdict, VERDICT_FASTER);
    CU_ASSERT_EQUAL(comparison->cases.items[0].verdict, VERDICT_INCONCLUSIVE);
    CU_ASSERT_FALSE(is_settled(pair.before, pair.after, NAN, NAN));
}

static void a_coarse_clock_widens_the_interval_by_its_tick(void) {
    RunPair pair = runs_paired(test_arena, 0.05);
    add_times(pair.before, "default", "110 110 110 110 110 110")->tick_ns = 10;
    add_times(pair.after, "default", "100 100 100 100 100 100")->tick_ns = 10;
    expect_estimate(judged(pair, NAN)->speedup, (double[]){1.1, 1, 1.21});
}

static void a_gain_that_stalls_once_in_twenty_is_not_confirmed(void) {
    RunPair pair = runs_paired(test_arena, 0.05);
    add_steady(pair, "default", 1.1, 20);
    CU_ASSERT_EQUAL(judged(pair, NAN)->outcome, OUTCOME_CONFIRMED);
    case_series(pair.after->cases.items, "wall")->values.items[7] = 5000;
    Comparison *comparison = judged(pair, NAN);
    CU_ASSERT_EQUAL(comparison->verdict, VERDICT_FASTER);
    CU_ASSERT_EQUAL(comparison->outcome, OUTCOME_INCONCLUSIVE);
    CU_ASSERT_TRUE(warns(comparison, "tail"));
    EXPECT_CLOSE(comparison->total_ratio, 22.0 / 24, 1e-3);
}

static void such_a_gain_is_not_to_be_kept_while_its_prediction_is_open(void) {
    RunPair pair = runs_paired(test_arena, 0.05);
    add_times(pair.before, "default", "103 104 105 106 107 108 130 132 134 136 138 140");
    add_times(pair.after, "default", "100 100 100 100 100 100 100 100 100 100 100 100");
    const double expect = 1.2;
    CU_ASSERT_EQUAL(judged(pair, expect)->outcome, OUTCOME_INCONCLUSIVE);
    CU_ASSERT_EQUAL(advice_of(judged(pair, expect)), ADVICE_KEEP);
    case_series(pair.after->cases.items, "wall")->values.items[0] = 500;
    Comparison *comparison = judged(pair, expect);
    CU_ASSERT_EQUAL(comparison->verdict, VERDICT_FASTER);
    CU_ASSERT_EQUAL(outcome_of(comparison->gain, expect, comparison->threshold),
                    OUTCOME_INCONCLUSIVE);
    CU_ASSERT_EQUAL(comparison->withheld.reason, WITHHELD_TAIL);
    CU_ASSERT_EQUAL(advice_of(comparison), ADVICE_MEASURE_MORE);
}

static void a_tail_that_leaves_a_gain_only_warns(void) {
    RunPair pair = runs_paired(test_arena, 0.05);
    add_steady(pair, "default", 2, 20);
    case_series(pair.after->cases.items, "wall")->values.items[7] = 5000;
    CU_ASSERT_TRUE(judged(pair, 2)->tail);
    CU_ASSERT_EQUAL(judged(pair, 2)->outcome, OUTCOME_CONFIRMED);
}

static void changed_output_withholds_a_gain_but_not_a_refutation(void) {
    RunPair pair = runs_paired(test_arena, 0.05);
    add_steady(pair, "default", 15, 10);
    pair.after->cases.items[0].output = OUTPUT_CHANGED;
    CU_ASSERT_EQUAL(judged(pair, 2)->outcome, OUTCOME_INCONCLUSIVE);
    CU_ASSERT_EQUAL(judged(pair, 20)->outcome, OUTCOME_INCONCLUSIVE);
    pair = runs_paired(test_arena, 0.05);
    add_steady(pair, "default", 0.5, 10);
    pair.after->cases.items[0].output = OUTPUT_CHANGED;
    CU_ASSERT_EQUAL(judged(pair, 2)->outcome, OUTCOME_REFUTED);
}

static void a_failed_run_settles_nothing(void) {
    RunPair pair = runs_paired(test_arena, 0.05);
    add_steady(pair, "default", 2, 10);
    pair.after->status = RUN_FAILED;
    CU_ASSERT_EQUAL(judged(pair, 2)->outcome, OUTCOME_NONE);
}

static void only_a_decided_attempt_that_differs_withholds_the_outcome(void) {
    RunPair pair = runs_paired(test_arena, 0.05);
    add_steady(pair, "default", 2, 10);
    Comparison *comparison = judged(pair, 2);
    comparison_add_attempt(test_arena, comparison, (Attempt){3, false, OUTCOME_INCONCLUSIVE});
    comparison_add_attempt(test_arena, comparison, (Attempt){5, false, OUTCOME_CONFIRMED});
    CU_ASSERT_EQUAL(comparison->outcome, OUTCOME_CONFIRMED);
    comparison_add_attempt(test_arena, comparison, (Attempt){7, true, OUTCOME_REFUTED});
    CU_ASSERT_EQUAL(comparison->outcome, OUTCOME_INCONCLUSIVE);
}

static void the_level_is_shared_among_attempts_commands_looks_and_cases(void) {
    EXPECT_CLOSE(stopping_alpha(1, 1, false), 0.05, 0);
    EXPECT_CLOSE(stopping_alpha(3, 2, true), 0.05 / 4 / 2 / 8, 0);
    CU_ASSERT_EQUAL(stopping_fewest_rounds(0.05, 1), 6);
    CU_ASSERT_EQUAL(stopping_fewest_rounds(0.05 / 8, 3), 10);
    CU_ASSERT_EQUAL(stopping_fewest_rounds(0.05 / 8, 4), 11);
    CU_ASSERT_TRUE(stopping_fewest_rounds(stopping_alpha(100000, 1, true), 1) < 200);
    CU_ASSERT_TRUE(stopping_is_look(10) && stopping_is_look(160) && stopping_is_look(1280));
    CU_ASSERT_FALSE(stopping_is_look(5) || stopping_is_look(30));
    /* Only a want of precision takes a run beyond the eighth look, and none beyond the 16th. */
    CU_ASSERT_TRUE(stopping_ends(1280, false, true) && stopping_ends(327680, false, false));
    CU_ASSERT_FALSE(stopping_ends(640, false, true) || stopping_ends(163840, true, false));
    CU_ASSERT_EQUAL(stopping_last_look(), 1280);
}

static void a_run_goes_on_until_its_own_question_is_answered(void) {
    RunPair pair = runs_paired(test_arena, 0.05);
    add_times(pair.before, "default", "100 100 100 100 100 100");
    add_times(pair.after, "default", "103 104 105 106 107 108");
    CU_ASSERT_TRUE(is_settled(pair.before, pair.after, NAN, NAN));
    CU_ASSERT_FALSE(is_settled(pair.before, pair.after, NAN, 0.05));
    CU_ASSERT_TRUE(is_settled(pair.before, pair.after, NAN, 0.02));
    CU_ASSERT_TRUE(is_settled(pair.before, pair.after, NAN, 0.09));
    pair.before->alpha = 0.05;
    CU_ASSERT_FALSE(is_settled(pair.after, pair.before, 1.06, NAN));
    CU_ASSERT_TRUE(is_settled(pair.after, pair.before, 1.5, NAN));
}

static void an_inconclusive_result_says_how_many_rounds_would_settle_it(void) {
    RunPair pair = runs_paired(test_arena, 0.05);
    add_times(pair.before, "default", "84 105 105 105 105 131.25");
    add_times(pair.after, "default", "100 100 100 100 100 100");
    /* 2 × 6 × (ln 1.25 / ln 1.05)² is 251. */
    EXPECT_CLOSE(comparison_rounds_needed(judged(pair, NAN)), 300, 0);
    /* The interval ends below 2, so that prediction is refuted already. */
    EXPECT_CLOSE(comparison_rounds_needed(judged(pair, 2)), NAN, 0);
    /* 2 × 6 × (ln 1.25 / ln (1.25 / 1.05))² is 19.7. */
    EXPECT_CLOSE(comparison_rounds_needed(judged(pair, 1.25)), 20, 0);
    pair.after->cases.items[0].samples.count = 3;
    EXPECT_CLOSE(comparison_rounds_needed(judged(pair, NAN)), 6, 0);
}

static void memory_and_cpu_time_are_compared_like_time(void) {
    RunPair pair = runs_paired(test_arena, 0.05);
    add_steady(pair, "default", 2, 6);
    add_series(pair.before, metric_built_in("rss"), "10 10 10 10 10 10");
    add_series(pair.after, metric_built_in("rss"), "40 40 40 40 40 40");
    add_series(pair.before, metric_built_in("user"), "5 5 5 5 5 5");
    add_series(pair.before, metric_built_in("system"), "1 1 1 1 1 1");
    add_series(pair.after, metric_built_in("user"), "1 1 1 1 1 1");
    Comparison *comparison = judged(pair, NAN);
    Overall memory = comparison_in_metric(comparison, metric_built_in("rss"));
    expect_estimate(memory.speedup, (double[]){0.25, 0.25, 0.25});
    CU_ASSERT_EQUAL(memory.verdict, VERDICT_SLOWER);
    const Metric *cpu = metric_built_in("cpu");
    expect_estimate(comparison_in_metric(comparison, cpu).speedup, (double[]){NAN, NAN, NAN});
    add_series(pair.after, metric_built_in("system"), "1 1 1 1 1 1");
    expect_estimate(comparison_in_metric(comparison, cpu).speedup, (double[]){3, 3, 3});
}

static void more_of_a_metric_where_higher_is_better_is_a_gain(void) {
    static const Metric rate = {"requests", "1/s", "requests", .better = BETTER_HIGHER,
                                .origin = ORIGIN_COUNTER};
    RunPair pair = runs_paired(test_arena, 0.05);
    add_steady(pair, "default", 0.5, 6);
    pair.after->cases.items[0].tick_ns = 100; /* widens only what that clock timed */
    add_series(pair.before, &rate, "10 10 10 10 10 10");
    add_series(pair.after, &rate, "30 40 40 40 40 60");
    Comparison *paired =
        comparison_new(test_arena, pair.before, pair.after, &rate, drift_default());
    expect_estimate(paired->speedup, (double[]){4, 3, 6});
    EXPECT_CLOSE(paired->total_ratio, 250.0 / 60, 1e-12);
    EXPECT_CLOSE(paired->cases.items[0].before_summary.median, 10, 0);
    EXPECT_CLOSE(paired->cases.items[0].after_summary.median, 40, 0);
    CU_ASSERT_EQUAL(paired->verdict, VERDICT_FASTER);
    /* As a loss of 67% to 83% it lies beyond a limit of 60% and straddles one of 75%. */
    CU_ASSERT_TRUE(stopping_look(pair.after, pair.before, &rate, &(StoppingAim){NAN, 0.6}).settled);
    CU_ASSERT_FALSE(
        stopping_look(pair.after, pair.before, &rate, &(StoppingAim){NAN, 0.75}).settled);

    pair.after->session_id = 2;
    Comparison *apart = comparison_new(test_arena, pair.after, pair.before, &rate, drift_default());
    CU_ASSERT_FALSE(apart->controlled);
    expect_estimate(apart->speedup, (double[]){1.0 / 4, 1.0 / 6, 1.0 / 3});
    CU_ASSERT_EQUAL(apart->verdict, VERDICT_SLOWER);
}

static void a_region_is_judged_in_the_rounds_that_entered_it(void) {
    const Metric *parse = metric_of_region(test_arena, "parse");
    RunPair pair = runs_paired(test_arena, 0.05);
    add_steady(pair, "default", 1, 14);
    add_series(pair.before, metric_of_region(test_arena, "gone"), "1");
    add_series(pair.before, parse, "0 0 0 0 0 0 0 0 200 400 400 400 400 800");
    add_series(pair.after, parse, "9 9 100 100 100 100 100 100 100 100 100 100 100 100");
    Comparison *whole = comparison_new(test_arena, pair.before, pair.after, parse, drift_default());
    expect_estimate(whole->speedup, (double[]){4, 2, 8});
    CU_ASSERT_EQUAL(whole->rounds, 6);

    RegionChangeList changes = regions_compare(test_arena, judged(pair, NAN));
    REQUIRE(changes.count == 2);
    expect_estimate(changes.items[0].speedup, (double[]){4, 2, 8});
    CU_ASSERT_EQUAL(changes.items[0].verdict, VERDICT_FASTER);
    EXPECT_CLOSE(changes.items[0].before_times.ns, 0, 0);
    EXPECT_CLOSE(changes.items[0].after_times.share, 0.1, 1e-12);
    CU_ASSERT_PTR_NULL(changes.items[1].after);
}

static void any_two_sides_of_a_session_are_paired_but_only_the_first_is_a_control(void) {
    Run sides[] = {{.session_id = 1}, {.session_id = 1, .side = 1}, {.session_id = 1, .side = 2}};
    CU_ASSERT_TRUE(runs_are_paired(&sides[2], &sides[1]));
    CU_ASSERT_FALSE(runs_are_paired(&sides[1], &sides[1]));
    CU_ASSERT_FALSE(runs_are_paired(&sides[0], &(Run){.session_id = 2, .side = 1}));
    CU_ASSERT_TRUE(run_is_control_of(&sides[0], &sides[2]));
    CU_ASSERT_FALSE(run_is_control_of(&sides[1], &sides[2]));
}

static void a_changed_input_that_no_case_owns_withholds_every_verdict(void) {
    RunPair pair = runs_apart(test_arena);
    add_steady(pair, "default", 5, 10);
    LIST_ADD(test_arena, &pair.before->inputs, (FileRecord){.name = "stdin", .sha256 = "a"});
    LIST_ADD(test_arena, &pair.after->inputs, (FileRecord){.name = "stdin", .sha256 = "b"});
    Comparison *comparison = judged(pair, NAN);
    CU_ASSERT_EQUAL(comparison->verdict, VERDICT_NONE);
    CU_ASSERT_EQUAL(comparison->outcome, OUTCOME_INCONCLUSIVE);
    CU_ASSERT_TRUE(warns(comparison, "input-changed"));
}

SUITE(test_comparison, TEST(controlled_runs_equal_the_naive_method),
      TEST(runs_measured_apart_equal_the_naive_method),
      TEST(a_round_in_which_either_side_failed_forms_no_pair),
      TEST(several_cases_share_the_level_and_give_a_geometric_mean),
      TEST(a_coarse_clock_widens_the_interval_by_its_tick),
      TEST(a_gain_that_stalls_once_in_twenty_is_not_confirmed),
      TEST(such_a_gain_is_not_to_be_kept_while_its_prediction_is_open),
      TEST(a_tail_that_leaves_a_gain_only_warns),
      TEST(changed_output_withholds_a_gain_but_not_a_refutation),
      TEST(a_failed_run_settles_nothing),
      TEST(only_a_decided_attempt_that_differs_withholds_the_outcome),
      TEST(the_level_is_shared_among_attempts_commands_looks_and_cases),
      TEST(a_run_goes_on_until_its_own_question_is_answered),
      TEST(an_inconclusive_result_says_how_many_rounds_would_settle_it),
      TEST(memory_and_cpu_time_are_compared_like_time),
      TEST(more_of_a_metric_where_higher_is_better_is_a_gain),
      TEST(a_region_is_judged_in_the_rounds_that_entered_it),
      TEST(any_two_sides_of_a_session_are_paired_but_only_the_first_is_a_control),
      TEST(a_changed_input_that_no_case_owns_withholds_every_verdict));
