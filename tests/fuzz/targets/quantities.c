/* Numbers, durations, speedups, fractions, timestamps, lists of numbers, and goals. A second line
 * is a goal's statistic. */
#include "tests/fuzz/fuzz.h"

#include "base/clock.h"
#include "base/quantity.h"
#include "cli/parts.h"
#include "import/numbers.h"
#include "model/goal.h"
#include "model/shard.h"

#include <math.h>

static void try_quantities(Arena *arena, const char *text) {
    Error error;
    double value = 0;
    int64_t integer = 0;
    CHECK(!quantity_scan(text, &value) || isfinite(value));
    CHECK(quantity_parse_integer("", text, 1, 99, &integer, &error) < 0 ||
          (integer >= 1 && integer <= 99));
    CHECK(quantity_parse_duration("", text, &value, &error) < 0 || (value > 0 && isfinite(value)));
    CHECK(quantity_parse_speedup("", text, &value, &error) < 0 || (value > 0 && isfinite(value)));
    CHECK(quantity_parse_percent("", text, &value, &error) < 0 || (value >= 0 && isfinite(value)));
    CHECK(parts_parse_fraction("", text, &value, &error) < 0 || (value >= 0 && value <= 1));
    CHECK(parts_parse_speedup("", text, &value, &error) < 0 || value > 0);
    Shard shard;
    CHECK(shard_parse(text, &shard, &error) < 0 ||
          (shard.index >= 1 && shard.index <= shard.count));
    const char *timestamp = timestamp_from_seconds(arena, timestamp_to_seconds(text));
    CHECK(!timestamp || !isnan(timestamp_to_seconds(timestamp)));
}

static void try_goal(Arena *arena, const char *target, const char *stat) {
    Error error;
    Goal goal = {0};
    Goal again = {0};
    if (goal_parse(arena, target, stat, &goal, &error) == 0) {
        CHECK(goal.target > 0 && isfinite(goal.target));
        CHECK(goal_parse(arena, goal_target_text(arena, &goal), goal_stat_text(arena, &goal),
                         &again, &error) == 0);
        CHECK(again.kind == goal.kind && text_equal(again.unit, goal.unit));
        CHECK(fabs(again.target - goal.target) <= 1e-12 * goal.target);
    }
}

static void check_numbers(int result, const Numbers *numbers) {
    for (size_t i = 0; result == 0 && i < numbers->values.count; i++) {
        CHECK(isfinite(numbers->values.items[i]));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SCOPED_ARENA(arena);
    StringList lines = text_split(&arena, fuzz_text(&arena, data, size), '\n');
    try_quantities(&arena, lines.items[0]);
    try_goal(&arena, lines.items[0], lines.count > 1 && *lines.items[1] ? lines.items[1] : NULL);
    Error error;
    Numbers numbers = {0};
    check_numbers(numbers_from_words(&arena, &lines, &numbers, &error), &numbers);
    SCOPED_SOURCE(source);
    source = fuzz_source(data, size);
    if (source) {
        check_numbers(numbers_from_source(&arena, source, &numbers, &error), &numbers);
    }
    return 0;
}
