/* Other tools' timings as a run. The format is recognised by content. One file is one run and its
 * benchmarks are the cases; warm-ups and aggregates never become samples. */
#ifndef IMPORT_TIMINGS_H
#define IMPORT_TIMINGS_H

#include "import/source.h"
#include "import/timings/options.h"
#include "model/run.h"

/* Reads a whole source. The run's benchmark is named after the file, and `source_sha256` stands for
 * the text and how it was read, whatever its encoding, line ends or compression. */
int timings_read(Arena *arena, Source *source, const TableOptions *options, Run **run,
                 Error *error);

#endif
