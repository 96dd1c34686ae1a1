/* Other tools' timings as a run. The format is recognised by content. One file is one run and its
 * benchmarks are the cases; warm-ups and aggregates never become samples. */
#ifndef IMPORT_TIMINGS_H
#define IMPORT_TIMINGS_H

#include "import/source.h"
#include "model/run.h"

enum {
    TIMINGS_MOST_SAMPLES = 5 * 1000 * 1000,
    TIMINGS_MOST_COUNTERS = 5 * 1000 * 1000,
    TIMINGS_MOST_CASES = 100 * 1000,
    TIMINGS_LONGEST_NAME = 64 * 1024,
};

/* What settles a table that is ambiguous. A column is named by its header or its number. */
typedef struct {
    StringList time_columns; /* with several, each is a case */
    StringList case_columns;
    double unit_ns;    /* of numbers whose unit the file does not give; 0 if not known */
    char decimal_mark; /* '.', ',' or 0 */
} TableOptions;

/* Reads a whole source. The run's benchmark is named after the file, and `source_sha256` stands for
 * the text and how it was read, whatever its encoding, line ends or compression. */
int timings_read(Arena *arena, Source *source, const TableOptions *options, Run **run,
                 Error *error);

#endif
