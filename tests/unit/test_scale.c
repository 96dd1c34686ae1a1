#include "tests/unit/unit.h"

#include "render/scale.h"

static const char *labels(Scale scale, double pixels) {
    Ticks ticks = scale_ticks(&scale, pixels, true);
    StringList list = {0};
    EACH (tick, &ticks) {
        LIST_ADD(test_arena, &list, tick->label.text);
    }
    return strings_join(test_arena, &list, ", ");
}

static void ticks_are_round_and_carry_their_unit(void) {
    EXPECT_TEXT(labels((Scale){CELL_DURATION, false, 10.3e6, 11.9e6}, 300),
                "10.5 ms, 11.0 ms, 11.5 ms");
    EXPECT_TEXT(labels((Scale){CELL_FRACTION, false, 0, 1}, 200), "0, 50%, 100%");
    EXPECT_TEXT(labels((Scale){CELL_SIZE, false, 0, 0x1p20 * 4.5}, 200), "0, 2 MiB, 4 MiB");
    EXPECT_TEXT(labels((Scale){CELL_COUNT, false, 0.9, 3.1}, 900), "1, 2, 3");
}

static void logarithmic_ticks_change_unit_as_they_go(void) {
    EXPECT_TEXT(labels((Scale){CELL_DURATION, true, 9e4, 2e7}, 200), "100 µs, 1 ms, 10 ms");
    EXPECT_TEXT(labels((Scale){CELL_FACTOR, true, 0.9, 11}, 400), "1×, 2×, 5×, 10×");
    EXPECT_TEXT(labels((Scale){CELL_SIZE, true, 500, 5000}, 400), "512 B, 1 KiB, 2 KiB, 4 KiB");
}

static void a_single_value_gets_room_on_both_sides(void) {
    Scale scale = scale_empty(&(Axis){.unit = CELL_DURATION});
    scale_include(&scale, 5e6);
    scale_pad(&scale, 0.05);
    EXPECT_CLOSE(scale_place(&scale, 5e6), 0.5, 1e-12);
}

SUITE(test_scale, TEST(ticks_are_round_and_carry_their_unit),
      TEST(logarithmic_ticks_change_unit_as_they_go), TEST(a_single_value_gets_room_on_both_sides));
