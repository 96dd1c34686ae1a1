/* Other tools' JSON and text, in any encoding. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_timings(data, size, &(TableOptions){0});
    return 0;
}
