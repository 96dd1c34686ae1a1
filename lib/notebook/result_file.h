/* Another tool's result file as a run, for `import` and `compare`. No notebook is involved. */
#ifndef NOTEBOOK_RESULT_FILE_H
#define NOTEBOOK_RESULT_FILE_H

#include "import/timings.h"

/* Reads the file, or "-", into a run with id 0. Its `source_name` is what to call it on a page, and
 * its `warnings` are for the caller to pass on. */
int result_file_load(Arena *arena, const TableOptions *options, const char *path, Run **run,
                     Error *error);
/* The same in two steps. */
int result_file_open(const char *path, Source **source, Error *error);
int result_file_read(Arena *arena, const TableOptions *options, Source *source, Run **run,
                     Error *error);

#endif
