/* The three means. Each is NaN of no values, and none overflows while its values are finite.
 * Zero and negative values have no geometric or harmonic mean: those are then NaN too. */
#ifndef STATS_MEANS_H
#define STATS_MEANS_H

#include <stddef.h>

double mean_arithmetic(const double *values, size_t count);
double mean_geometric(const double *values, size_t count);
double mean_harmonic(const double *values, size_t count);

#endif
