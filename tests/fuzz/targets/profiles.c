/* gprof, callgrind, perf report, perf script and folded stacks. */
#include "tests/fuzz/fuzz.h"

#include "import/profile.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SCOPED_ARENA(arena);
    SCOPED_SOURCE(source);
    source = fuzz_source(data, size);
    Profile *profile = NULL;
    WarningList warnings = {0};
    Error error;
    if (!source || profile_read(&arena, source, &profile, &warnings, &error) < 0) {
        return 0;
    }
    EACH (function, &profile->functions) {
        CHECK(function->name && function->self >= 0 && function->self <= 1);
        CHECK(isnan(function->inclusive) || (function->inclusive >= 0 && function->inclusive <= 1));
    }
    EACH (call, &profile->calls) {
        CHECK(call->caller < profile->functions.count && call->callee < profile->functions.count);
    }
    return 0;
}
