#include "stats/amdahl.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

static bool is_fraction(double value) {
    return value >= 0 && value <= 1;
}

double amdahl_overall(double fraction, double speedup) {
    return is_fraction(fraction) && speedup > 0 ? 1 / (1 - fraction + fraction / speedup) : NAN;
}

double amdahl_limit(double fraction) {
    return amdahl_overall(fraction, INFINITY);
}

double amdahl_speedup(double fraction, double overall) {
    if (!is_fraction(fraction) || fraction == 0 || !(overall > 0)) {
        return NAN;
    }
    double left_for_part = 1 / overall - (1 - fraction);
    /* 1 - 0.8 is a little under 0.2 in binary, which must not put 5× within reach. */
    double rounding = fraction < 1 ? 2 * DBL_EPSILON : 0;
    return left_for_part > rounding ? fraction / left_for_part : NAN;
}

double amdahl_fraction(double speedup, double overall) {
    if (!(speedup > 0) || !(overall > 0) || speedup == 1) {
        return NAN;
    }
    double fraction = (1 - 1 / overall) / (1 - 1 / speedup);
    return is_fraction(fraction) ? fabs(fraction) : NAN;
}
