/* The lists and ranges that options take. Errors are ERROR_USAGE. */
#ifndef MEASURE_RANGES_H
#define MEASURE_RANGES_H

#include "base/text.h"

enum {
    MOST_CASES = 10000
};

typedef struct {
    const char *name;
    StringList values;
} Parameter;

/* "NAME=A,B,C" (a backslash keeps a comma) or "NAME=FIRST..LAST[:STEP]", with decimals allowed. */
int parameter_parse(Arena *arena, const char *option, const char *text, Parameter *parameter,
                    Error *error);
/* "0,2-3": whole numbers from 0 to `highest`. */
int integers_parse(Arena *arena, const char *what, const char *text, int64_t highest,
                   IdList *integers, Error *error);

#endif
