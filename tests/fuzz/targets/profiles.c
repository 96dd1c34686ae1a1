/* Every format of `profile --from`. */
#include "tests/fuzz/fuzz.h"

#include "import/profile.h"

#include <math.h>

static bool is_share(double share) {
    return isnan(share) || (share >= 0 && share <= 1);
}

static void check_figures(const ProfileFigures *figures) {
    EACH (figure, figures) {
        CHECK(figure->name && isfinite(figure->value) && figure->value >= 0);
    }
}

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
        CHECK(function->name && is_share(function->self) && is_share(function->inclusive));
        CHECK(!isnan(function->self) || text_equal(profile->format, "gcov"));
        check_figures(&function->figures);
    }
    check_figures(&profile->totals);
    EACH (line, &profile->lines) {
        CHECK(line->file && line->line >= 1 && is_share(line->self));
    }
    EACH (finding, &profile->findings) {
        CHECK(finding->kind && !(finding->count < 0) && !(finding->bytes < 0));
    }
    EACH (call, &profile->calls) {
        CHECK(call->caller < profile->functions.count && call->callee < profile->functions.count);
    }
    return 0;
}
