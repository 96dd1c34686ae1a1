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
    EACH (region, &item.regions) {
        CHECK(!text_is_empty(region->name));
        int32_t round = 0;
        EACH (sample, &region->samples) {
            CHECK(sample->round > round && sample->total_ns >= 0 && isfinite(sample->total_ns));
            round = sample->round;
        }
    }
    return 0;
}
