/* Another tool's result file as a run, for `import` and `compare`. No notebook is involved. */
#ifndef CLI_RESULT_FILE_H
#define CLI_RESULT_FILE_H

#include "cli/context.h"
#include "import/source.h"
#include "model/run.h"

/* The options that settle how a table is read. They apply if the command has them. */
extern const Option result_file_options[];

/* Reads the file, or "-", into a run with id 0. Its `source_name` is what to call it on a page, and
 * its `warnings` are for the caller to pass on. */
int result_file_load(Context *context, const char *path, Run **run, Error *error);
/* The same in two steps. */
int result_file_open(const char *path, Source **source, Error *error);
int result_file_read(Context *context, Source *source, Run **run, Error *error);

#endif
