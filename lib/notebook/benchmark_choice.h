/* Which benchmark `run` means, and its definition once the options are applied. */
#ifndef NOTEBOOK_BENCHMARK_CHOICE_H
#define NOTEBOOK_BENCHMARK_CHOICE_H

#include "db/benchmarks.h"
#include "notebook/amending.h"

/* `name` may be NULL. `repeated`, if not NULL, is a run whose definition to start from. Asks for
 * consent where the definition needs it. */
int benchmark_choose(Project *project, const char *name, const Amendment *amendment,
                     const Run *repeated, Benchmark *chosen, Error *error);
/* Every benchmark that can be run, from the notebook and from benchbook.json, sorted. */
int benchmark_choose_all(Project *project, StringList *names, Error *error);
/* What `run` would start from, or NULL. Nothing is asked or said. */
int benchmark_find_definition(Project *project, const char *name, const Definition **definition,
                              Error *error);

#endif
