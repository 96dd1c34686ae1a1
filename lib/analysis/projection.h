/* Predictions by Amdahl's law. */
#ifndef ANALYSIS_PROJECTION_H
#define ANALYSIS_PROJECTION_H

#include "base/error.h"
#include "model/experiment.h"

/* The share of the time that the parts take together. */
double parts_fraction(const PartList *parts);
/* The speedup of the parts, taken as one. */
double parts_speedup(const PartList *parts);
/* The overall speedup when each part gains its own. */
double parts_overall(const PartList *parts);
/* The fraction of the time that a speedup saves. */
double time_saved(double speedup);
/* Fills in the fraction or the speedup, whichever is NaN, so that the whole gains `overall`. Where
 * nothing would, the error (ERROR_USAGE) explains why. */
int amdahl_solve(Part *part, double overall, Error *error);

#endif
