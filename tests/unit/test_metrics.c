#include "paired_runs.h"
#include "unit.h"

#include "analysis/comparison_outcome.h"

static const Metric allocs = {"allocs", .key = "allocs", .origin = ORIGIN_COUNTER};

static void add_values(Run *run, const char *name, const Metric *metric, const char *text) {
    Case *item = run_find_case(run, name);
    item = item ? item : run_add_case(test_arena, run, name);
    NumberList values = numbers_in(test_arena, text);
    while (item->samples.count < values.count) {
        add_time(test_arena, item, 1000);
    }
    for (size_t i = 0; i < values.count; i++) {
        series_add(test_arena, case_series_for(test_arena, item, metric), (int32_t)i + 1,
                   values.items[i]);
    }
}

static void add_pair(RunPair pair, const char *name, const Metric *metric, const char *before,
                     const char *after) {
    add_values(pair.before, name, metric, before);
    add_values(pair.after, name, metric, after);
}

static Comparison *compare_in(RunPair pair, const Metric *metric) {
    return comparison_new(test_arena, pair.before, pair.after, metric, drift_default());
}

/* Six differences 1 to 6: their Walsh averages have the median 3.5, and at 0.05 the interval is
 * their range. Each is a share of 10. */
static void negative_values_are_judged_by_their_differences(void) {
    RunPair pair = runs_paired(test_arena, 0.05);
    add_pair(pair, "a", &allocs, "-10 -10 -10 -10 -10 -10", "-11 -12 -13 -14 -15 -16");
    Comparison *comparison = compare_in(pair, &allocs);
    EXPECT_CLOSE(comparison->gain.value, 1 / (1 - 0.35), 1e-12);
    EXPECT_CLOSE(comparison->gain.low, 1 / (1 - 0.1), 1e-12);
    EXPECT_CLOSE(comparison->gain.high, 1 / (1 - 0.6), 1e-12);
    EXPECT_CLOSE(comparison->speedup.value, NAN, 0);
    CU_ASSERT_EQUAL(comparison->verdict, VERDICT_FASTER);
}

/* Without the three rounds that reach zero, it would look clearly worse. */
static void rounds_that_reach_zero_still_count(void) {
    RunPair pair = runs_paired(test_arena, 0.05);
    add_pair(pair, "a", &allocs, "9 9 9 9 9 9 9 9 9", "10 10 10 10 10 10 0 0 0");
    Comparison *comparison = compare_in(pair, &allocs);
    CU_ASSERT_EQUAL(comparison->rounds, 9);
    CU_ASSERT_EQUAL(comparison->verdict, VERDICT_INCONCLUSIVE);
}

static void a_case_without_a_factor_outweighs_no_other(void) {
    RunPair pair = runs_paired(test_arena, 0.05);
    add_pair(pair, "a", &allocs, "3 3 3", "0 0 0");
    add_pair(pair, "b", &allocs, "0 0 0", "0 0 0");
    CU_ASSERT_EQUAL(compare_in(pair, &allocs)->verdict, VERDICT_FASTER);
    add_pair(pair, "c", &allocs, "10 10 10", "20 20 20");
    Comparison *comparison = compare_in(pair, &allocs);
    comparison_test_hypothesis(comparison, 2);
    CU_ASSERT_EQUAL(comparison->verdict, VERDICT_INCONCLUSIVE);
    CU_ASSERT_EQUAL(comparison->outcome, OUTCOME_INCONCLUSIVE);
}

static void equal_times_and_equal_peaks_are_not_exact(void) {
    const Metric *rss = &built_in_metrics[METRIC_MAX_RSS];
    RunPair pair = runs_paired(test_arena, 0.05);
    add_pair(pair, "a", rss, "4096 4096 4096", "8192 8192 8192");
    CU_ASSERT_EQUAL(compare_in(pair, rss)->verdict, VERDICT_INCONCLUSIVE);
    CU_ASSERT_EQUAL(compare_in(pair, default_metric)->verdict, VERDICT_INCONCLUSIVE);
}

/* Six rounds reach 2/64, which is below 0.05 but not below half of it. */
static void limits_share_the_level_and_fail_only_with_the_whole_interval(void) {
    RunPair pair = runs_paired(test_arena, 0.05);
    add_pair(pair, "a", &allocs, "100 100 100 100 100 100", "104 110 110 110 110 120");
    static const struct {
        const char *limits;
        LimitState state;
    } trials[] = {{"allocs=3%", LIMIT_EXCEEDED},
                  {"allocs=5%", LIMIT_UNDECIDED},
                  {"allocs=3% allocs=20%", LIMIT_KEPT},
                  {"allocs=3% wall=5%", LIMIT_UNJUDGED}};
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        pair.after->criteria.limits = text_split(test_arena, trials[i].limits, ' ');
        CU_ASSERT_EQUAL(compare_in(pair, default_metric)->limits.items[0].state, trials[i].state);
    }
}

static void a_simulated_count_is_not_compared_with_a_real_one(void) {
    const Metric *instructions = &built_in_metrics[METRIC_INSTRUCTIONS];
    RunPair pair = runs_apart(test_arena);
    add_pair(pair, "a", instructions, "20 20 20", "10 10 10");
    CU_ASSERT_EQUAL(compare_in(pair, instructions)->verdict, VERDICT_FASTER);
    pair.after->simulator = "cachegrind";
    CU_ASSERT_EQUAL(compare_in(pair, instructions)->verdict, VERDICT_NONE);
}

SUITE(test_metrics, TEST(negative_values_are_judged_by_their_differences),
      TEST(rounds_that_reach_zero_still_count), TEST(a_case_without_a_factor_outweighs_no_other),
      TEST(equal_times_and_equal_peaks_are_not_exact),
      TEST(limits_share_the_level_and_fail_only_with_the_whole_interval),
      TEST(a_simulated_count_is_not_compared_with_a_real_one));
