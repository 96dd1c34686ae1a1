/* A --metric on very many lines. regexec takes microseconds a line, but most lines of a log differ
 * from an earlier one only in digits that the pattern cannot tell apart, and so match alike. */
#ifndef MEASURE_LINE_MATCHER_H
#define MEASURE_LINE_MATCHER_H

#include "measure/figures.h"

typedef struct KnownShape KnownShape;

typedef struct {
    const FigurePattern *pattern;
    char alike[256]; /* for each byte, one that the pattern takes for the same */
    KnownShape *shapes;
    size_t shape_count;
} LineMatcher;

/* It remembers shapes in this many bytes. */
LineMatcher line_matcher_new(Arena *arena, const FigurePattern *pattern, size_t memory);
/* Where the first group of the first match lies, as by regexec. The line ends in its only NUL. */
bool line_matcher_find(LineMatcher *matcher, const char *line, size_t length, regmatch_t *group);

#endif
