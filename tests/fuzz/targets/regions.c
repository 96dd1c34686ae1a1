/* The lines that a measured program writes, over two rounds. */
#include "tests/fuzz/fuzz.h"

#include "measure/regions.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SCOPED_ARENA(arena);
    Case item = {.name = "default"};
    WarningList warnings = {0};
    regions_add(&arena, &item, 1, (const char *)data, size, &warnings);
    regions_add(&arena, &item, 2, (const char *)data, size / 2, &warnings);
    EACH (region, &item.series) {
        CHECK(!text_is_empty(region->metric->key));
        int32_t round = 0;
        for (size_t i = 0; i < region->values.count; i++) {
            double ns = region->values.items[i];
            CHECK(series_round(region, i) > round && ns >= 0 && isfinite(ns));
            round = series_round(region, i);
            CHECK((series_value(region->calls, round) == 0) == series_is_loop(region));
        }
    }
    return 0;
}
