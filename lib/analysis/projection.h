/* Predictions by Amdahl's law. */
#ifndef ANALYSIS_PROJECTION_H
#define ANALYSIS_PROJECTION_H

#include "analysis/scope.h"
#include "base/error.h"
#include "model/experiment.h"

/* What some parts, taken as one, give in some cases. */
typedef struct {
    AmdahlCases law; /* in the order of the scope */
    double fraction; /* of the time: the mean over the cases, which is only for show */
    double least_fraction;
    double most_fraction;
    double speedup; /* the one gain of them all that gives the same overall speedup */
    double overall;
    double limit;
    StringList unknown;   /* cases with no share, which count as unchanged */
    double limit_at_best; /* if the parts took all the time of those */
} Projection;

/* A NULL `scope` is the geometric mean over the cases that the parts have shares for. */
Projection parts_project(Arena *arena, const PartList *parts, const Scope *scope);
Projection part_project(Arena *arena, const Part *part, const Scope *scope);
/* A NaN `fraction` is an unknown one. */
void part_add_share(Arena *arena, Part *part, const char *case_name, double fraction);
/* The cases that the parts have shares for; none if all their fractions were typed. */
StringList parts_cases(Arena *arena, const PartList *parts);
/* The fraction of the time that a speedup saves. */
double time_saved(double speedup);
/* Fills in the fraction or the speedup, whichever is NaN, so that the whole gains `overall`. Where
 * nothing would, the error (ERROR_USAGE) explains why. */
int amdahl_solve(Part *part, double overall, Error *error);

#endif
