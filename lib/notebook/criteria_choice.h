/* Which criteria apply, and whether they name metrics that there are. */
#ifndef NOTEBOOK_CRITERIA_CHOICE_H
#define NOTEBOOK_CRITERIA_CHOICE_H

#include "notebook/amending.h"

/* Those of what `run` would repeat for this benchmark. */
int criteria_of_benchmark(Project *project, const char *benchmark, Criteria *criteria,
                          Error *error);
/* With what the user has just given in their place. */
Criteria criteria_amended(Criteria criteria, const Amendment *amendment);
/* With this threshold, a fraction, in place of theirs. */
Criteria criteria_with_threshold(Arena *arena, Criteria criteria, double threshold);
/* Fails, listing those at hand, unless the run has values of the metric. `what` asked for it. */
int criteria_require_metric(Arena *arena, const Run *run, const char *what, const char *name,
                            Error *error);
/* The same for each that its own criteria name. */
int criteria_require_metrics(Arena *arena, const Run *run, Error *error);

#endif
