/* Executing a stored run's benchmark under a profiler. */
#ifndef CLI_PROFILING_H
#define CLI_PROFILING_H

#include "cli/context.h"
#include "model/profile.h"
#include "model/run.h"

/* One profile for each case, or for `only` if not NULL. Reads --with and --call-graph. `profiles`
 * keeps those that were taken before a failure. Nothing is stored. */
int profiling_record(Context *context, const Run *run, const Case *only, ProfileList *profiles,
                     Error *error);

#endif
