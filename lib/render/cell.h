/* Typed values, and the columns and rows that hold them. */
#ifndef RENDER_CELL_H
#define RENDER_CELL_H

#include "base/format.h"
#include "base/text.h"

#include <stdio.h>

typedef enum {
    TONE_PLAIN,
    TONE_STRONG,
    TONE_FAINT,
    TONE_GOOD,
    TONE_BAD,
    TONE_DOUBTFUL,
} Tone;

typedef enum {
    CELL_MISSING, /* null for programs, "-" for people; so are NaN, infinity and NULL text */
    CELL_TEXT,
    CELL_BOOLEAN,
    CELL_COUNT,
    CELL_NUMBER,
    CELL_FIGURE,   /* a count or a number, by its value */
    CELL_DURATION, /* nanoseconds */
    CELL_SIZE,     /* bytes */
    CELL_FRACTION, /* 0 to 1, shown as a percentage */
    CELL_FACTOR,
    CELL_SPEEDUP, /* like a factor, but below 1 it reads "1.25× slower" */
    CELL_TIMESTAMP,
} CellKind;

typedef struct {
    CellKind kind;
    Tone tone;
    double number;
    const char *text; /* of a number: what people read in place of its usual form, or NULL */
} Cell;

Cell cell_missing(void);
Cell cell_text(const char *text);
Cell cell_boolean(bool value);
Cell cell_count(double count);
Cell cell_number(double number);
Cell cell_duration(double ns);
Cell cell_size(double bytes);
Cell cell_fraction(double fraction);
Cell cell_factor(double factor);
Cell cell_speedup(double speedup);
Cell cell_timestamp(const char *timestamp);
/* "r7"; missing for id 0. */
Cell cell_id(Arena *arena, char letter, int64_t id);
Cell cell_toned(Cell cell, Tone tone);

/* The cell as people read it, not yet escaped: its own text, or what is put in `room`. */
const char *cell_for_people(const Cell *cell, Formatted *room);
/* A number or boolean as programs read it. */
void cell_write_exact(const Cell *cell, FILE *out);
/* These two also hold for a cell that was filled by hand with NaN or NULL. */
bool cell_is_missing(const Cell *cell);
bool cell_is_text(const Cell *cell);

typedef struct {
    const char *key;
    const char *label;
    bool right_aligned; /* for text; numbers always are */
    bool optional;      /* left out for people when all its cells are missing, or room is short */
} Column;

/* Fills the cells of one row of a table that is too long to hold in memory. */
typedef void (*RowSource)(const void *context, size_t row, Cell *cells);

#endif
