#include "base/clock.h"
#include "base/format.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/path.h"
#include "base/process.h"
#include "base/quantity.h"
#include "base/random.h"
#include "base/words.h"
#include "tests/unit/unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static Error error;

static void lists_and_maps_keep_everything_as_they_grow(void) {
    IdList list = {0};
    Map map = {0};
    for (int64_t i = 0; i < 5000; i++) {
        LIST_ADD(test_arena, &list, i);
        map_put(test_arena, &map, format_id('k', i).text, (size_t)i);
    }
    size_t matches = 0;
    EACH (item, &list) {
        size_t value = 0;
        matches += map_find(&map, format_id('k', *item).text, &value) &&
                   (int64_t)value == item - list.items;
    }
    CU_ASSERT_EQUAL(matches, 5000);
    CU_ASSERT_FALSE(map_find(&map, "k5000", NULL));
}

static void quantities_are_read_as_people_type_them(void) {
    static const char *const speedups[] = {"1.3", "1.3x", "1.3×", "30%"};
    static const char *const not_durations[] = {"",     "5",    "0s",   "-1s",
                                                "1,5s", "infs", "0x1s", "1e99s"};
    double number = 0;
    int64_t integer = 0;
    for (size_t i = 0; i < COUNT_OF(speedups); i++) {
        REQUIRE(quantity_parse_speedup("x", speedups[i], &number, &error) == 0);
        EXPECT_CLOSE(number, 1.3, 0);
    }
    for (size_t i = 0; i < COUNT_OF(not_durations); i++) {
        CU_ASSERT(quantity_parse_duration("x", not_durations[i], &number, &error) < 0);
    }
    REQUIRE(quantity_parse_duration("x", "1m30.5s", &number, &error) == 0);
    EXPECT_CLOSE(number, 90.5e9, 0);
    REQUIRE(quantity_parse_integer("x", "010", 0, 99, &integer, &error) == 0);
    CU_ASSERT_EQUAL(integer, 10);
}

static void figures_round_into_the_right_unit(void) {
    EXPECT_TEXT(format_duration(10.64e6).text, "10.6 ms");
    EXPECT_TEXT(format_duration(999.7e6).text, "1.00 s");
    EXPECT_TEXT(format_duration(NAN).text, "-");
    EXPECT_TEXT(format_size(2.1 * 1024 * 1024).text, "2.1 MiB");
    EXPECT_TEXT(format_count(1234567).text, "1,234,567");
    EXPECT_TEXT(format_speedup(0.8).text, "1.25× slower");
    EXPECT_TEXT(format_time_saved(1.3).text, "23% less time");
    EXPECT_TEXT(format_interval(1.002, 1.1).text, "1.002-1.100");
}

static void exact_numbers_read_back(void) {
    Random random = {1};
    size_t exact = 0;
    for (int i = 0; i < 10000; i++) {
        double number = random_fraction(&random) * pow(10, i % 40 - 20);
        exact += strtod(format_exact(number).text, NULL) == number;
    }
    CU_ASSERT_EQUAL(exact, 10000);
}

static void a_shuffle_gives_every_order_equally_often(void) {
    Random random = {7};
    int counts[3][3] = {{0}};
    for (int i = 0; i < 60000; i++) {
        size_t order[] = {0, 1, 2};
        random_shuffle(&random, order, 3);
        counts[order[0]][order[1]]++;
    }
    for (int first = 0; first < 3; first++) {
        for (int second = 0; second < 3; second++) {
            EXPECT_CLOSE(counts[first][second], first == second ? 0 : 10000, 0.04);
        }
    }
}

static void timestamps_honour_their_zone(void) {
    EXPECT_CLOSE(timestamp_to_seconds("2001-09-09T03:46:40.5+02:00"), 1000000000.5, 0);
    EXPECT_TEXT(timestamp_from_seconds(test_arena, 1000000000.5), "2001-09-09T01:46:40.500Z");
    EXPECT_CLOSE(timestamp_to_seconds("yesterday"), NAN, 0);
}

static void the_hash_is_sha256(void) {
    Hash hash = hash_start();
    hash_add(&hash, "abc", 3);
    EXPECT_TEXT(hash_digest(&hash).hex,
                "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

static void paths_are_joined_and_related_by_text(void) {
    EXPECT_TEXT(path_join(test_arena, "/a/b", "../../../c/./d/"), "/c/d");
    EXPECT_TEXT(path_join(test_arena, "a", "../../b"), "../b");
    EXPECT_TEXT(path_inside("/a/b", "/a/bc"), NULL);
    EXPECT_TEXT(path_inside("/", "/a"), "a");
    EXPECT_TEXT(path_relative(test_arena, "/a/b/c", "/a/d"), "../../d");
}

static const char *shell_prints(const char *line) {
    SCOPED_BUFFER(output);
    int status = -1;
    const char *argv[] = {"sh", "-c", text_printf(test_arena, "printf '%%s|' %s", line), NULL};
    CU_ASSERT(process_run(&(Process){.argv = argv, .output = &output}, &status, &error) == 0 &&
              status == 0);
    return buffer_copy(test_arena, &output);
}

static void words_are_split_and_quoted_as_the_shell_does(void) {
    static const char *const lines[] = {"a  'b c' \"d\\\"e\\f\" g\\ h", "'' x''y \"it's\" '$a|;'",
                                        "a\\\nb"};
    static const char *const need_shell[] = {"a|b",      "a > b", "a &", "$HOME",
                                             "\"$(a)\"", "*.c",   "~/a", "'a"};
    StringList words;
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        REQUIRE(words_split(test_arena, lines[i], &words, &error) == 0);
        EXPECT_TEXT(text_printf(test_arena, "%s|", strings_join(test_arena, &words, "|")),
                    shell_prints(lines[i]));
        EXPECT_TEXT(shell_prints(words_join(test_arena, &words)), shell_prints(lines[i]));
    }
    for (size_t i = 0; i < COUNT_OF(need_shell); i++) {
        CU_ASSERT(words_split(test_arena, need_shell[i], &words, &error) < 0);
    }
}

static void a_helper_program_exchanges_more_than_a_pipe_holds(void) {
    SCOPED_BUFFER(input);
    SCOPED_BUFFER(output);
    for (int i = 0; i < 200000; i++) {
        buffer_printf(&input, "%d\n", i);
    }
    int status = -1;
    const char *argv[] = {"cat", NULL};
    REQUIRE(process_run(&(Process){.argv = argv, .input = &input, .output = &output}, &status,
                        &error) == 0);
    CU_ASSERT(status == 0 && strcmp(buffer_text(&input), buffer_text(&output)) == 0);
}

SUITE(test_base, TEST(lists_and_maps_keep_everything_as_they_grow),
      TEST(quantities_are_read_as_people_type_them), TEST(figures_round_into_the_right_unit),
      TEST(exact_numbers_read_back), TEST(a_shuffle_gives_every_order_equally_often),
      TEST(timestamps_honour_their_zone), TEST(the_hash_is_sha256),
      TEST(paths_are_joined_and_related_by_text),
      TEST(words_are_split_and_quoted_as_the_shell_does),
      TEST(a_helper_program_exchanges_more_than_a_pipe_holds));
