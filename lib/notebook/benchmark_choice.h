/* Which benchmark `run` means, and its definition once the options are applied. */
#ifndef NOTEBOOK_BENCHMARK_CHOICE_H
#define NOTEBOOK_BENCHMARK_CHOICE_H

#include "db/benchmarks.h"
#include "notebook/amending.h"

/* `name` may be NULL. `repeated`, if not NULL, is a run whose definition to start from. Asks for
 * consent where the definition needs it. */
int benchmark_choose(Project *project, const char *name, const Amendment *amendment,
                     const Run *repeated, Benchmark *chosen, Error *error);
/* Each with the definition that `run` would start from, the one last used first. */
int benchmark_list_runnable(Project *project, BenchmarkList *benchmarks, Error *error);
/* What --all runs, sorted. With a benchbook.json that is its benchmarks, and those that were
 * defined here by hand; without one, every benchmark that has a command. */
int benchmark_list_all(Project *project, StringList *names, Error *error);
/* The same, and fails when there is none. */
int benchmark_choose_all(Project *project, StringList *names, Error *error);
/* Turns what benchmark_choose gave into what `check` may remember of it: no option of this call
 * that would weaken a later one. */
int benchmark_drop_waivers(Project *project, Benchmark *chosen, Error *error);
/* What `run` would start from, or NULL. Nothing is asked or said. */
int benchmark_find_definition(Project *project, const char *name, const Definition **definition,
                              Error *error);

#endif
