/* Which benchmark `run` means, and its definition once the options are applied. */
#ifndef CLI_MEASURING_CHOICE_H
#define CLI_MEASURING_CHOICE_H

#include "cli/context.h"
#include "db/benchmarks.h"
#include "model/run.h"

/* `name` may be NULL. `repeated`, if not NULL, is a run whose definition to start from. Asks for
 * consent where the definition needs it. */
int choose_benchmark(Context *context, const char *name, const Run *repeated, Benchmark *chosen,
                     Error *error);
/* Every benchmark that can be run, from the notebook and from benchbook.json, sorted. */
int choose_all(Context *context, StringList *names, Error *error);

#endif
