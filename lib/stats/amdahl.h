/* Amdahl's law: a part takes `fraction` of the time and becomes `speedup` times faster, so the
 * whole becomes `overall` times faster. A question with no answer gives NaN. */
#ifndef STATS_AMDAHL_H
#define STATS_AMDAHL_H

#include "base/list.h"

double amdahl_overall(double fraction, double speedup);
/* The overall speedup if the part took no time; infinite when it is the whole. */
double amdahl_limit(double fraction);
/* What the part must gain. NaN at or beyond the limit, and for a part that takes no time. */
double amdahl_speedup(double fraction, double overall);
/* The share that the part must have had. NaN unless `overall` lies between 1 and `speedup`, and
 * for a speedup of 1. */
double amdahl_fraction(double speedup, double overall);

/* The law holds in each case, with that case's share. It does not hold for the mean share. */
typedef struct {
    double fraction;
    double speedup;
    double time; /* unused in a geometric mean */
} AmdahlCase;

/* How the cases' speedups make one. */
typedef enum {
    COMBINE_GEOMETRIC, /* their geometric mean */
    COMBINE_TOTAL,     /* the speedup of the sum of their times */
    COMBINE_SLOWEST,   /* that of the longest time, whichever case has it */
} Combining;

typedef struct {
    Combining combining;
    LIST(AmdahlCase) cases;
} AmdahlCases;

/* When the part gains each case's own speedup. */
double amdahl_cases_projected(const AmdahlCases *law);
/* When it gains this one in every case; INFINITY gives the limit. */
double amdahl_cases_overall(const AmdahlCases *law, double speedup);
/* The least that it must gain in every case. NaN as for amdahl_speedup. */
double amdahl_cases_speedup(const AmdahlCases *law, double overall);

#endif
