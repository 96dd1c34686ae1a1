/* Amdahl's law: a part takes `fraction` of the time and becomes `speedup` times faster, so the
 * whole becomes `overall` times faster. A question with no answer gives NaN. */
#ifndef STATS_AMDAHL_H
#define STATS_AMDAHL_H

double amdahl_overall(double fraction, double speedup);
/* The overall speedup if the part took no time; infinite when it is the whole. */
double amdahl_limit(double fraction);
/* What the part must gain. NaN at or beyond the limit, and for a part that takes no time. */
double amdahl_speedup(double fraction, double overall);
/* The share that the part must have had. NaN unless `overall` lies between 1 and `speedup`, and
 * for a speedup of 1. */
double amdahl_fraction(double speedup, double overall);

#endif
