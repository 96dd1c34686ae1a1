/* The share of a function or a region, by name, for Amdahl's law. Runs must have been loaded
 * with their samples. A NULL `case_name` means the mean share over the run's cases. */
#ifndef NOTEBOOK_PARTS_H
#define NOTEBOOK_PARTS_H

#include "analysis/shares.h"
#include "notebook/project.h"

bool parts_have_names(const PartList *parts);

/* Gives each part that has a name its full name, fraction and source; others are left alone. An
 * unknown or ambiguous name, and parts that overlap or add up to more than the whole, are
 * ERROR_USAGE. So is a name when `run` is NULL. */
int parts_resolve(Project *project, const Run *run, const char *case_name, PartList *parts,
                  Error *error);

/* The functions and regions that could give this overall speedup alone, the largest share first,
 * each with the `speedup` that it would need. Mere wrappers, such as main, are left out. `*known`
 * is false when the run has neither a profile nor regions. */
int parts_reaching(Project *project, const Run *run, const char *case_name, double overall,
                   PartList *parts, bool *known, Error *error);

/* What a profile's shares are of: "CPU time", "instructions". */
const char *profile_metric_words(const Profile *profile);
/* Why a profiler's shares of this case are not shares of its wall time; NULL when they are. */
const char *shares_caveat(Arena *arena, const Case *item);

#endif
