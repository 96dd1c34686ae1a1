/* benchbook.json at the project's root: definitions and goals that travel with the code. */
#ifndef CLI_PROJECT_FILE_H
#define CLI_PROJECT_FILE_H

#include "cli/context.h"
#include "model/file_benchmark.h"

/* NULL when there is no project: outside git, with a notebook named by hand. */
const char *project_file_path(const Context *context);
/* Empty when there is no file. */
int project_file_load(Context *context, FileBenchmarkList *benchmarks, Error *error);
int project_file_store(Context *context, const FileBenchmarkList *benchmarks, Error *error);
/* NULL when there is none. */
FileBenchmark *project_file_find(const FileBenchmarkList *benchmarks, const char *name);
/* The goals in force: the notebook's, and those of the file that no notebook goal of the same kind,
 * case and statistic replaces. The file's have id 0. */
int project_goals(Context *context, const char *benchmark, GoalList *goals, Error *error);

#endif
