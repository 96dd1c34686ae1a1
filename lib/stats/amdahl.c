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

/* A NULL `speedup` is each case's own. */
static double combine(const AmdahlCases *law, const double *speedup) {
    double before = 0;
    double after = 0;
    double logarithms = 0;
    EACH (item, &law->cases) {
        double gain = amdahl_overall(item->fraction, speedup ? *speedup : item->speedup);
        if (isnan(gain) || law->cases.count == 1) {
            return gain;
        }
        bool is_total = law->combining == COMBINE_TOTAL;
        before = is_total ? before + item->time : fmax(before, item->time);
        after = is_total ? after + item->time / gain : fmax(after, item->time / gain);
        logarithms += log(gain);
    }
    return law->combining == COMBINE_GEOMETRIC ? exp(logarithms / (double)law->cases.count)
                                               : before / after;
}

double amdahl_cases_projected(const AmdahlCases *law) {
    return combine(law, NULL);
}

double amdahl_cases_overall(const AmdahlCases *law, double speedup) {
    return combine(law, &speedup);
}

double amdahl_cases_speedup(const AmdahlCases *law, double overall) {
    bool is_uniform = law->cases.count > 0;
    EACH (item, &law->cases) {
        is_uniform &= item->fraction == law->cases.items[0].fraction;
    }
    if (is_uniform) {
        return amdahl_speedup(law->cases.items[0].fraction, overall);
    }
    /* The overall speedup rises with the part's, so halve the range of its logarithm. */
    double low = -100;
    double high = 100;
    if (!(amdahl_cases_overall(law, exp(low)) < overall &&
          amdahl_cases_overall(law, exp(high)) > overall * (1 + 1e-12))) {
        return NAN;
    }
    for (int step = 0; step < 60; step++) {
        double middle = (low + high) / 2;
        *(amdahl_cases_overall(law, exp(middle)) < overall ? &low : &high) = middle;
    }
    return exp(high);
}
