/* Tables, with the options chosen by the input's length. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *columns[] = {"2", "time"};
    static const char *keys[] = {"1"};
    static const TableOptions choices[] = {
        {.unit_ns = 0},
        {.unit_ns = 1e6},
        {.unit_ns = 1, .decimal_mark = ','},
        {.time_columns = {columns, 1}, .case_columns = {keys, 1}, .unit_ns = 1e9},
        {.time_columns = {columns, 2}, .unit_ns = 1e3, .decimal_mark = '.'},
    };
    fuzz_timings(data, size, &choices[size % COUNT_OF(choices)]);
    return 0;
}
