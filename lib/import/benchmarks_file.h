/* The format of benchbook.json; docs/ci.md describes it. Errors give the line and the key's path.
 */
#ifndef IMPORT_BENCHMARKS_FILE_H
#define IMPORT_BENCHMARKS_FILE_H

#include "import/source.h"
#include "model/file_benchmark.h"

int benchmarks_file_read(Arena *arena, Source *source, FileBenchmarkList *benchmarks, Error *error);
void benchmarks_file_write(const FileBenchmarkList *benchmarks, Buffer *text);

#endif
