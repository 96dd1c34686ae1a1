#include "base/random.h"
#include "model/goal.h"
#include "unit.h"

#include <math.h>

static void a_goal_is_written_as_it_was_typed(void) {
    static const char *const targets[] = {"3x",     "1.25x",        "200ms", "1.5s", "750us",
                                          "50MB/s", "1000 items/s", "64MiB", "2GB"};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        Goal goal;
        Error error;
        REQUIRE(goal_parse(test_arena, targets[i], NULL, &goal, &error) == 0);
        EXPECT_TEXT(goal_target_text(test_arena, &goal), targets[i]);
        CU_ASSERT_PTR_NULL(goal_stat_text(test_arena, &goal));
    }
}

static void any_goal_reads_back_exactly(void) {
    Random random = {5};
    for (int trial = 0; trial < 2000; trial++) {
        GoalKind kind = (GoalKind)(trial % 4);
        Goal goal = {.kind = kind,
                     .target = exp(30 * random_fraction(&random) - 2),
                     .quantile = kind == GOAL_TIME ? (trial % 999 + 1) / 10.0 / 100 : 0.5,
                     .unit = kind == GOAL_RATE && trial % 8 == 2 ? "keys" : NULL};
        Goal read;
        Error error;
        REQUIRE(goal_parse(test_arena, goal_target_text(test_arena, &goal),
                           goal_stat_text(test_arena, &goal), &read, &error) == 0);
        CU_ASSERT(read.kind == kind && read.target == goal.target);
        CU_ASSERT(read.quantile == goal.quantile && text_equal(read.unit, goal.unit));
    }
}

SUITE(test_goal, TEST(a_goal_is_written_as_it_was_typed), TEST(any_goal_reads_back_exactly));
