/* Numbers as people type or paste them: divided by blanks, commas, semicolons or line ends, perhaps
 * in brackets or quotes, perhaps each with a unit. Errors are ERROR_USAGE. */
#ifndef IMPORT_NUMBERS_H
#define IMPORT_NUMBERS_H

#include "base/list.h"
#include "import/source.h"

enum {
    NUMBERS_MOST = 1000 * 1000
};

typedef enum {
    MEASURE_PLAIN,
    MEASURE_SPEEDUP, /* 1.3x, or 30% for the same */
    MEASURE_TIME,    /* nanoseconds */
    MEASURE_SIZE,    /* bytes */
    MEASURE_RATE,    /* in Numbers.unit; bytes a second where that is NULL */
} Measure;

typedef struct {
    NumberList values;
    Measure measure;
    const char *unit;
    const char *heading; /* the last of the lines of words that came before the numbers */
    bool has_percentages;
} Numbers;

int numbers_from_words(Arena *arena, const StringList *words, Numbers *numbers, Error *error);
/* Also passes over headings, blank lines, Markdown fences, and comments from a "#". */
int numbers_from_source(Arena *arena, Source *source, Numbers *numbers, Error *error);

#endif
