#include "paired_runs.h"
#include "unit.h"

#include "base/random.h"
#include "stats/distributions.h"
#include "stats/paired.h"
#include "stats/summary.h"
#include "stats/unpaired.h"

static NumberList one_to(size_t count) {
    NumberList values = {0};
    for (size_t i = 1; i <= count; i++) {
        LIST_ADD(test_arena, &values, (double)i);
    }
    return values;
}

static void a_long_series_is_sorted_across_zero(void) {
    enum {
        COUNT = 5003 /* a prime, so that the stride visits each number once */
    };
    NumberList values = {0};
    for (int i = 0; i < COUNT; i++) {
        LIST_ADD(test_arena, &values, (i * 1237 % COUNT - 2000) / 7.0);
    }
    LIST_ADD(test_arena, &values, INFINITY);
    LIST_ADD(test_arena, &values, -INFINITY);
    stats_sort(&values);
    int in_place = 0;
    for (int i = 0; i < COUNT; i++) {
        in_place += values.items[i + 1] == (i - 2000) / 7.0;
    }
    REQUIRE(in_place == COUNT && values.items[0] < -1e300 && *LIST_LAST(&values) > 1e300);
}

static void a_summary_matches_arithmetic(void) {
    NumberList values = numbers_in(test_arena, "9 2 4 5 4 7 4 5");
    stats_sort(&values);
    Summary summary = stats_summary(&values);
    EXPECT_CLOSE(summary.median, 4.5, 0);
    EXPECT_CLOSE(summary.mean, 5, 0);
    EXPECT_CLOSE(summary.min, 2, 0);
    EXPECT_CLOSE(summary.max, 9, 0);
    EXPECT_CLOSE(summary.stddev, sqrt(32.0 / 7), 1e-15);
    EXPECT_CLOSE(summary.third_quartile, 5.5, 0);
    EXPECT_CLOSE(stats_quantile(&values, 0.95), 8.3, 1e-15);
}

static void too_few_values_give_unknown_figures_not_zero(void) {
    NumberList none = {0};
    NumberList one = one_to(1);
    EXPECT_CLOSE(stats_summary(&none).median, NAN, 0);
    EXPECT_CLOSE(stats_summary(&none).mean, NAN, 0);
    EXPECT_CLOSE(stats_median_interval(&none).low, NAN, 0);
    EXPECT_CLOSE(stats_summary(&one).median, 1, 0);
    EXPECT_CLOSE(stats_summary(&one).stddev, NAN, 0);
}

static void quantile_intervals_have_the_ranks_of_the_binomial_tables(void) {
    static const double rows[][4] = {
        /* n, quantile, low rank, high rank */
        {5, 0.5, NAN, NAN},  {6, 0.5, 1, 6},        {10, 0.5, 2, 9},
        {100, 0.5, 40, 61},  {1000, 0.5, 469, 532}, {100, 0.95, 90, 100},
        {71, 0.95, 63, NAN}, {72, 0.95, 64, 72},    {100000, 0.99, 98938, 99062},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        NumberList values = one_to((size_t)rows[i][0]);
        Estimate interval = stats_quantile_interval(&values, rows[i][1]);
        EXPECT_CLOSE(interval.low, rows[i][2], 0);
        EXPECT_CLOSE(interval.high, rows[i][3], 0);
    }
}

static void normal_and_t_quantiles_match_the_tables(void) {
    EXPECT_CLOSE(normal_quantile(0.975), 1.959963984540054, 1e-13);
    EXPECT_CLOSE(normal_quantile(1e-10), -6.361340902404056, 1e-13);
    EXPECT_CLOSE(t_quantile(0.975, 1), 12.7062047, 1e-8);
    EXPECT_CLOSE(t_quantile(0.975, 2), 4.30265273, 1e-8);
    EXPECT_CLOSE(t_quantile(0.975, 3), 3.18244631, 1e-8);
    EXPECT_CLOSE(t_quantile(0.025, 9), -2.26215716, 1e-8);
    EXPECT_CLOSE(t_quantile(0.995, 30), 2.74999565, 1e-8);
    EXPECT_CLOSE(t_quantile(0.975, 1000), 1.96233908, 1e-8);
    EXPECT_CLOSE(t_quantile(0.975, 10000), 1.96020124, 1e-8);
    EXPECT_CLOSE(t_quantile(0.975, 0), NAN, 0);
}

static void the_estimate_is_the_median_of_all_walsh_averages(void) {
    Random random = {1};
    for (size_t trial = 0; trial < 400; trial++) {
        SCOPED_ARENA(scratch);
        NumberList differences = {0};
        NumberList averages = {0};
        for (size_t i = 0; i <= trial % 70; i++) {
            /* Ties, or values of wildly different sizes. */
            double u = random_fraction(&random) - 0.5;
            LIST_ADD(&scratch, &differences, trial % 2 ? round(u * 6) / 10 : pow(u * 3, 25));
            EACH (other, &differences) {
                LIST_ADD(&scratch, &averages, (*other + *LIST_LAST(&differences)) / 2);
            }
        }
        stats_sort(&averages);
        EXPECT_CLOSE(paired_estimate(&differences, 0.05).value + 1, stats_median(&averages) + 1,
                     1e-12);
    }
}

static void a_million_differences_need_no_table_of_averages(void) {
    NumberList values = one_to(1000000);
    Estimate estimate = paired_estimate(&values, 0.05);
    /* For uniform values of range r, the estimate's standard error is r / sqrt(12 n). */
    double reach = 1.959964 * 1e6 / sqrt(12e6);
    EXPECT_CLOSE(estimate.value, 500000.5, 0);
    EXPECT_CLOSE(estimate.high - estimate.value, reach, 0.002);
    EXPECT_CLOSE(estimate.value - estimate.low, reach, 0.002);
}

static void five_against_five_without_overlap_has_the_least_p(void) {
    NumberList before = numbers_in(test_arena, "114 115 115 115 115");
    NumberList after = numbers_in(test_arena, "78.8 78.8 78.8 78.8 78.8");
    EXPECT_CLOSE(unpaired_p(&before, &after), 2.0 / 252, 1e-15);
    EXPECT_CLOSE(unpaired_ratio(&before, &after).value, 115 / 78.8, 1e-15);
}

SUITE(test_stats, TEST(a_long_series_is_sorted_across_zero), TEST(a_summary_matches_arithmetic),
      TEST(too_few_values_give_unknown_figures_not_zero),
      TEST(quantile_intervals_have_the_ranks_of_the_binomial_tables),
      TEST(normal_and_t_quantiles_match_the_tables),
      TEST(the_estimate_is_the_median_of_all_walsh_averages),
      TEST(a_million_differences_need_no_table_of_averages),
      TEST(five_against_five_without_overlap_has_the_least_p));
