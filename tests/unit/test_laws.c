/* The means, Amdahl's law and growth. */
#include "base/random.h"
#include "stats/amdahl.h"
#include "stats/distributions.h"
#include "stats/growth.h"
#include "stats/means.h"
#include "unit.h"

#include <float.h>

static double between(Random *random, double low, double high) {
    return low + (high - low) * random_fraction(random);
}

static void the_means_are_ordered_and_swapping_sides_inverts_the_geometric(void) {
    Random random = {1};
    for (size_t trial = 0; trial < 500; trial++) {
        double values[40];
        double inverses[40];
        size_t count = 2 + trial % 39;
        for (size_t i = 0; i < count; i++) {
            values[i] = exp(between(&random, -9, 9));
            inverses[i] = 1 / values[i];
        }
        double geometric = mean_geometric(values, count);
        CU_ASSERT(mean_harmonic(values, count) <= geometric);
        CU_ASSERT(geometric <= mean_arithmetic(values, count));
        EXPECT_CLOSE(mean_geometric(inverses, count), 1 / geometric, 1e-12);
        EXPECT_CLOSE(mean_harmonic(inverses, count), 1 / mean_arithmetic(values, count), 1e-12);
    }
}

static void no_mean_overflows_over_ten_thousand_values(void) {
    const size_t count = 10000;
    const double extremes[] = {DBL_MAX, 1e300, 1e-300, DBL_MIN};
    double *values = NEW_ARRAY(test_arena, double, count);
    for (size_t e = 0; e < COUNT_OF(extremes); e++) {
        for (size_t i = 0; i < count; i++) {
            values[i] = extremes[e] / (i % 2 ? 4 : 1);
        }
        EXPECT_CLOSE(mean_arithmetic(values, count), extremes[e] * 0.625, 1e-12);
        EXPECT_CLOSE(mean_geometric(values, count), extremes[e] * 0.5, 1e-12);
        EXPECT_CLOSE(mean_harmonic(values, count), extremes[e] * 0.4, 1e-12);
    }
}

static void large_terms_that_cancel_do_not_swallow_a_small_one(void) {
    EXPECT_CLOSE(mean_arithmetic((double[]){1e100, 3, -1e100}, 3), 1, 1e-15);
    CU_ASSERT(isnan(mean_arithmetic(NULL, 0)));
    CU_ASSERT(isnan(mean_geometric(NULL, 0)));
    CU_ASSERT(isnan(mean_harmonic(NULL, 0)));
}

static void amdahls_inverses_round_trip_and_stop_at_the_limit(void) {
    Random random = {2};
    for (int trial = 0; trial < 2000; trial++) {
        double fraction = between(&random, 0.001, 0.999);
        double speedup = exp(between(&random, 0.01, 7) * (trial % 2 ? 1 : -1));
        double overall = amdahl_overall(fraction, speedup);
        EXPECT_CLOSE(amdahl_speedup(fraction, overall), speedup, 1e-8);
        EXPECT_CLOSE(amdahl_fraction(speedup, overall), fraction, 1e-8);
        CU_ASSERT(overall < amdahl_limit(fraction));
        CU_ASSERT(isnan(amdahl_speedup(fraction, amdahl_limit(fraction))));
    }
}

static double shape_of(Order order, double n) {
    const double shapes[] = {1, log(n), n, n * log(n), n * n, n * n * n};
    return shapes[order];
}

/* Six sizes from 100 up, each four times the last, with a start-up as long as the smallest's work.
 */
static Growth fit_noisy(Random *random, Order order, double noise) {
    GrowthPointList points = {0};
    for (int i = 0; i < 6; i++) {
        double n = 100 * pow(4, i);
        double time = 1e6 * (1 + shape_of(order, n) / shape_of(order, 100));
        double luck = exp(noise * normal_quantile(between(random, 1e-9, 1 - 1e-9)));
        LIST_ADD(test_arena, &points, (GrowthPoint){n, time * luck, noise});
    }
    return growth_fit(&points);
}

static void every_order_of_growth_is_recognised_beside_a_start_up_cost(void) {
    Random random = {3};
    for (Order order = 0; order < ORDER_COUNT; order++) {
        for (int trial = 0; trial < 20; trial++) {
            Growth growth = fit_noisy(&random, order, 0.01);
            CU_ASSERT_EQUAL(growth.trend, order == ORDER_CONSTANT ? TREND_FLAT : TREND_RISING);
            CU_ASSERT_EQUAL(growth.nearest, order);
        }
    }
}

static void the_interval_of_the_exponent_holds_the_truth_19_times_in_20(void) {
    Random random = {4};
    int held = 0;
    for (int trial = 0; trial < 400; trial++) {
        Estimate exponent = fit_noisy(&random, ORDER_SQUARE, 0.08).exponent;
        held += exponent.low <= 2 && 2 <= exponent.high;
        CU_ASSERT(exponent.high - exponent.low < 0.3);
    }
    CU_ASSERT(held >= 372);
}

static Growth fit_times(const double *times, size_t count) {
    GrowthPointList points = {0};
    for (size_t i = 0; i < count; i++) {
        LIST_ADD(test_arena, &points, (GrowthPoint){1000 * pow(2, (double)i), times[i], 0.01});
    }
    return growth_fit(&points);
}

static void growth_claims_no_more_than_the_data_show(void) {
    CU_ASSERT_EQUAL(fit_times((double[]){10, 50, 8, 60, 9}, 5).trend, TREND_UNCLEAR);
    CU_ASSERT_EQUAL(fit_times((double[]){10, 20}, 2).trend, TREND_UNCLEAR);
    Growth narrow = fit_times((double[]){11, 12, 14}, 3);
    CU_ASSERT(narrow.plausible[ORDER_LINEAR] && narrow.plausible[ORDER_LINEAR_LOG]);
    Growth threads = fit_times((double[]){90, 50, 30, 20, 15}, 5);
    CU_ASSERT_EQUAL(threads.trend, TREND_FALLING);
    EXPECT_CLOSE(threads.exponent.value, -1, 1e-4);
    EXPECT_CLOSE(threads.startup, 10, 1e-4);
}

SUITE(test_laws, TEST(the_means_are_ordered_and_swapping_sides_inverts_the_geometric),
      TEST(no_mean_overflows_over_ten_thousand_values),
      TEST(large_terms_that_cancel_do_not_swallow_a_small_one),
      TEST(amdahls_inverses_round_trip_and_stop_at_the_limit),
      TEST(every_order_of_growth_is_recognised_beside_a_start_up_cost),
      TEST(the_interval_of_the_exponent_holds_the_truth_19_times_in_20),
      TEST(growth_claims_no_more_than_the_data_show));
