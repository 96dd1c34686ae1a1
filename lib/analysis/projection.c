#include "analysis/projection.h"

#include "stats/amdahl.h"

#include <math.h>

double parts_fraction(const PartList *parts) {
    double fraction = 0;
    EACH (part, parts) {
        fraction += part->fraction;
    }
    /* Shares that make up the whole may miss 1 by rounding. */
    return fabs(fraction - 1) < 1e-9 ? 1 : fraction;
}

double parts_speedup(const PartList *parts) {
    double before = 0;
    double after = 0;
    EACH (part, parts) {
        before += part->fraction;
        after += part->fraction / part->speedup;
    }
    return parts->count == 1 ? parts->items[0].speedup : after > 0 ? before / after : 1;
}

double parts_overall(const PartList *parts) {
    return amdahl_overall(parts_fraction(parts), parts_speedup(parts));
}

static int solve_speedup(Part *part, double overall, Error *error) {
    part->speedup = amdahl_speedup(part->fraction, overall);
    if (isnormal(part->speedup)) {
        return 0;
    }
    if (part->fraction == 0) {
        error_set(error, ERROR_USAGE, "a part that takes none of the time changes nothing");
        return FAIL_HINT(error, "give a --fraction above 0");
    }
    error_set(error, ERROR_USAGE,
              "%g× overall is out of reach: even if a part with %g%% of the time took none at all, "
              "the limit would be %.5g×",
              overall, part->fraction * 100, amdahl_limit(part->fraction));
    return FAIL_HINT(error, "%g× needs parts that take more than %.4g%% of the time", overall,
                     time_saved(overall) * 100);
}

static int solve_fraction(Part *part, double overall, Error *error) {
    part->fraction = amdahl_fraction(part->speedup, overall);
    if (!isnan(part->fraction)) {
        return 0;
    }
    if (part->speedup == 1) {
        error_set(error, ERROR_USAGE,
                  "a part with a speedup of 1 changes nothing, whatever its share");
        return FAIL_HINT(error, "give a --speedup other than 1");
    }
    error_set(error, ERROR_USAGE,
              "%g× on a part cannot give %g× overall, whatever its share of the time",
              part->speedup, overall);
    return FAIL_HINT(error, "the overall speedup lies between 1 and the part's own");
}

int amdahl_solve(Part *part, double overall, Error *error) {
    return isnan(part->fraction) ? solve_fraction(part, overall, error)
                                 : solve_speedup(part, overall, error);
}

double time_saved(double speedup) {
    return 1 - 1 / speedup;
}
