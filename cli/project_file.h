/* benchbook.json at the project's root: definitions and goals that travel with the code. */
#ifndef CLI_PROJECT_FILE_H
#define CLI_PROJECT_FILE_H

#include "cli/context.h"
#include "model/definition.h"
#include "model/goal.h"

typedef struct {
    const char *name;
    Definition definition;
    GoalList goals;
} FileBenchmark;

typedef LIST(FileBenchmark) FileBenchmarkList;

/* Empty when there is no file. */
int project_file_load(Context *context, FileBenchmarkList *benchmarks, Error *error);
/* The goals in force: the notebook's, and those of the file that no notebook goal of the same kind,
 * case and statistic replaces. The file's have id 0. */
int project_goals(Context *context, const char *benchmark, GoalList *goals, Error *error);

#endif
