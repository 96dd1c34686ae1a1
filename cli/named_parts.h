/* The share of a function or a region, by name, for Amdahl's law. Each function takes a run that
 * was loaded with its samples. A NULL `case_name` means the mean share over the run's cases. */
#ifndef CLI_NAMED_PARTS_H
#define CLI_NAMED_PARTS_H

#include "cli/context.h"
#include "model/experiment.h"
#include "model/profile.h"
#include "model/run.h"

/* The run's profiles. A run that has none borrows those of the run that it repeats, or of the
 * latest run of the same code, definition and inputs. Empty when there are none. */
int profiles_for_run(Context *context, const Run *run, ProfileList *profiles, Error *error);

/* Gives each part that has a name its full name, fraction and source; others are left alone. An
 * unknown or ambiguous name, and parts that overlap, are ERROR_USAGE. So is a name when `run` is
 * NULL. */
int named_parts_resolve(Context *context, const Run *run, const char *case_name, PartList *parts,
                        Error *error);

/* The functions and regions that could give this overall speedup alone, the largest share first,
 * each with the `speedup` that it would need. Mere wrappers, such as main, are left out. `*known`
 * is false when the run has neither a profile nor regions. */
int named_parts_reaching(Context *context, const Run *run, const char *case_name, double overall,
                         PartList *parts, bool *known, Error *error);

#endif
