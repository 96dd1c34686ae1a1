/* The figures that --metric takes from a command's output. A pattern is matched within each line,
 * and its last match counts. */
#ifndef MEASURE_FIGURES_H
#define MEASURE_FIGURES_H

#include "base/buffer.h"
#include "measure/launcher.h"

#include <regex.h>

enum {
    MOST_PATTERNS = 32
};

typedef struct {
    const Metric *metric;
    double value;
} Figure;

typedef LIST(Figure) FigureList;

typedef enum {
    FIGURE_PLAIN,
    FIGURE_TIME,
    FIGURE_SIZE,
    FIGURE_KINDS,
} FigureKind;

extern const char *const figure_units[FIGURE_KINDS];

/* "1,234.5", "980us" or "2 MiB", between blanks. The value is in the unit of its kind. */
bool figure_parse(const char *text, size_t length, double *value, FigureKind *kind);

typedef struct {
    const char *name;
    const char *expression;
    Better better;
    regex_t compiled;
} FigurePattern;

/* Zeroed, it has no patterns. */
typedef struct {
    Arena arena;
    FigurePattern patterns[MOST_PATTERNS];
    size_t count;
    Buffer held; /* the end of the output; behind a mask, its unfinished line */
    OutputSink next;
} FigureReader;

/* Refuses a --metric that is malformed. */
int figures_open(FigureReader *reader, const Definition *definition, Error *error);
int figures_open_patterns(FigureReader *reader, const StringList *texts, Error *error);
void figures_close(FigureReader *reader);

/* Keeps the end of the output, and passes it all on to `next`, which may be zeroed. */
OutputSink figures_keeping_sink(FigureReader *reader, OutputSink next);
/* Adds one figure for each pattern: from what was kept, or else from `errors`. */
int figures_read(FigureReader *reader, const char *errors, Arena *arena, FigureList *figures,
                 Error *error);

/* Passes the output on without its figures, which are measurements and no part of the answer. */
OutputSink figures_masking_sink(FigureReader *reader, OutputSink next);
/* Passes on a last line that has no end. */
void figures_end_mask(FigureReader *reader);

#endif
