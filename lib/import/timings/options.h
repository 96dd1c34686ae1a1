/* The limits on a file of timings, and what the user can say about it. */
#ifndef IMPORT_TIMINGS_OPTIONS_H
#define IMPORT_TIMINGS_OPTIONS_H

#include "base/list.h"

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

#endif
