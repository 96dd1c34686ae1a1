/* Other tools' results, exports and notebooks, taken in all together or not at all. */
#ifndef NOTEBOOK_IMPORTING_H
#define NOTEBOOK_IMPORTING_H

#include "import/timings.h"
#include "notebook/merging.h"

typedef struct {
    StringList paths;
    TableOptions table;
    const char *label;  /* for the runs of result files; may be NULL */
    const char *commit; /* likewise: the revision that they measured */
} ImportRequest;

typedef struct {
    const char *name;
    Run *run; /* of a result file; else NULL */
    bool is_new;
    Source *records; /* of an export or a notebook, until it has been merged */
    Merge merge;
} ImportedFile;

typedef LIST(ImportedFile) ImportedFileList;

/* Opens the notebook once every result file has been read. */
int import_files(Project *project, const ImportRequest *request, ImportedFileList *files,
                 Error *error);
/* One that came from no file. Like those, it may test the open experiment. */
int import_run(Project *project, Run *run, Error *error);

/* Reads the file, or "-", into a run with id 0. Its `source_name` is what to call it on a page, and
 * its `warnings` are for the caller to pass on. */
int result_file_load(Arena *arena, const TableOptions *options, const char *path, Run **run,
                     Error *error);

#endif
