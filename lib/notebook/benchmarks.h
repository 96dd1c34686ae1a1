/* The benchmarks that the notebook knows, and the one that a command is about. */
#ifndef NOTEBOOK_BENCHMARKS_H
#define NOTEBOOK_BENCHMARKS_H

#include "db/benchmarks.h"
#include "notebook/project.h"

/* The benchmark that the user named, which must exist; else the one last used. In an empty notebook
 * it fails, saying what to type first. */
int project_benchmark(Project *project, const char **name, Error *error);
/* The same for `*name`, which may be NULL. */
int project_find_benchmark(Project *project, const char **name, Error *error);
/* The benchmark that the user named, which must exist; else NULL. */
int project_named_benchmark(Project *project, const char **name, Error *error);
/* What `run` would repeat for this benchmark, or NULL. */
const Definition *benchmarks_definition(const BenchmarkList *known, const char *name);

#endif
