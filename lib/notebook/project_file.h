/* benchbook.json at the project's root: definitions and goals that travel with the code. */
#ifndef NOTEBOOK_PROJECT_FILE_H
#define NOTEBOOK_PROJECT_FILE_H

#include "model/file_benchmark.h"
#include "notebook/project.h"

/* Empty when there is no file. */
int project_file_load(Project *project, FileBenchmarkList *benchmarks, Error *error);
/* The file as it was in another state of the code. */
typedef struct {
    bool is_known;          /* it was there, and could be read */
    const char *unreadable; /* why it could not, or NULL */
    FileBenchmarkList benchmarks;
} OldProjectFile;

/* A damaged file is no failure, since today's code may be what mends it. */
int project_file_load_old(Project *project, const Code *code, OldProjectFile *file, Error *error);
int project_file_store(Project *project, const FileBenchmarkList *benchmarks, Error *error);

#endif
