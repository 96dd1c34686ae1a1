#include "model/case.h"
#include "tests/unit/unit.h"

#include <math.h>

/* "ROUND:VALUE ..." */
static const char *listed(const Series *series) {
    StringList words = {0};
    for (size_t i = 0; i < series->values.count; i++) {
        LIST_ADD(
            test_arena, &words,
            text_printf(test_arena, "%d:%g", series_round(series, i), series->values.items[i]));
    }
    return strings_join(test_arena, &words, " ");
}

static const char *values_of(const Case *item, const char *name) {
    Series values = case_values(test_arena, item, name);
    return listed(&values);
}

/* Round 2 failed, and round 3 has no system time. */
static Case four_rounds(void) {
    Case item = {0};
    for (int32_t round = 1; round <= 4; round++) {
        Reading reading = reading_of_time(round, 100 * round);
        reading.metrics[METRIC_USER] = 10 * round;
        reading.metrics[METRIC_SYSTEM] = round == 3 ? (double)NAN : round;
        reading.sample.failed = round == 2;
        case_add_reading(test_arena, &item, &reading);
    }
    return item;
}

static void values_are_those_known_in_successful_executions(void) {
    Case item = four_rounds();
    EXPECT_TEXT(values_of(&item, "wall"), "1:100 3:300 4:400");
    EXPECT_TEXT(values_of(&item, "cpu"), "1:11 4:44");
    EXPECT_TEXT(values_of(&item, "rss"), "");
    EXPECT_TEXT(values_of(&item, "nothing"), "");
    EXPECT_CLOSE(case_reading(&item, 1).metrics[METRIC_SYSTEM], 2, 0);
    EXPECT_CLOSE(case_reading(&item, 2).metrics[METRIC_SYSTEM], NAN, 0);
}

static void a_region_has_values_only_where_it_was_entered(void) {
    Case item = four_rounds();
    const Metric *region = metric_of_region(test_arena, "solve;lookup");
    const Metric *loop = metric_of_region(test_arena, "turn");
    series_add_calls(test_arena, case_series_for(test_arena, &item, region), 3, 50, 7);
    series_add_calls(test_arena, case_series_for(test_arena, &item, loop), 3, 5, 0);
    EXPECT_TEXT(values_of(&item, "region:solve;lookup"), "3:50");
    EXPECT_TEXT(listed(case_series_of(&item, region)->calls), "3:7");
    CU_ASSERT(!series_is_loop(case_series_of(&item, region)));
    CU_ASSERT(series_is_loop(case_series_of(&item, loop)));
    EXPECT_TEXT(region->parent, "solve");
    EXPECT_TEXT(values_of(&item, "region:turn"), "3:5");
}

static Series *counter(Case *item, const char *key, const char *unit) {
    return case_series_for(test_arena, item, metric_of_counter(test_arena, key, unit));
}

static void counters_collide_with_nothing_however_many_there_are(void) {
    for (int others = 0; others <= 100; others += 100) {
        Case item = four_rounds();
        series_add(test_arena, counter(&item, "wall", UNIT_NS), 1, 7);
        series_add(test_arena, counter(&item, "energy", "J"), 1, 8);
        series_add(test_arena, counter(&item, "energy", "Wh"), 1, 9);
        for (int i = 0; i < others; i++) {
            counter(&item, text_printf(test_arena, "c%d", i), NULL);
        }
        EXPECT_TEXT(values_of(&item, "wall"), "1:100 3:300 4:400");
        EXPECT_TEXT(values_of(&item, "counter:wall"), "1:7");
        EXPECT_TEXT(values_of(&item, "energy"), "1:8");
        EXPECT_TEXT(listed(counter(&item, "energy", "Wh")), "1:9");
        CU_ASSERT(case_count_series(&item, ORIGIN_COUNTER) == 3 + (size_t)others);
    }
}

static void rounds_survive_gaps_and_growth(void) {
    Series series = {&built_in_metrics[METRIC_WALL]};
    for (int32_t round = 5; round < 9000; round += round < 100 ? 1 : 3) {
        series_add(test_arena, &series, round, -round);
    }
    for (int32_t round = 1; round < 9010; round++) {
        bool has = round >= 5 && round < 9000 && (round <= 100 || round % 3 == 1);
        EXPECT_CLOSE(series_value(&series, round), has ? -round : (double)NAN, 0);
    }
}

SUITE(test_series, TEST(values_are_those_known_in_successful_executions),
      TEST(a_region_has_values_only_where_it_was_entered),
      TEST(counters_collide_with_nothing_however_many_there_are),
      TEST(rounds_survive_gaps_and_growth));
