/* benchbook.json at the project's root: definitions and goals that travel with the code. */
#ifndef NOTEBOOK_PROJECT_FILE_H
#define NOTEBOOK_PROJECT_FILE_H

#include "model/file_benchmark.h"
#include "notebook/project.h"

/* Empty when there is no file. */
int project_file_load(Project *project, FileBenchmarkList *benchmarks, Error *error);
int project_file_store(Project *project, const FileBenchmarkList *benchmarks, Error *error);

#endif
