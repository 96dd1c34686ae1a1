/* Probabilities lie strictly between 0 and 1. */
#ifndef STATS_DISTRIBUTIONS_H
#define STATS_DISTRIBUTIONS_H

#include <stddef.h>

/* The chance that a standard normal value exceeds `z`. */
double normal_tail(double z);
double normal_quantile(double probability);
/* Student's t; NaN without a degree of freedom. */
double t_quantile(double probability, size_t degrees);

#endif
