/* Lines as rows of cells. Blank rows and rules such as "---|---" are passed over. */
#ifndef IMPORT_TABLE_ROWS_H
#define IMPORT_TABLE_ROWS_H

#include "base/list.h"
#include "import/source.h"
#include "import/timings/printed.h"

#include <csv.h>

enum {
    TABLE_MOST_COLUMNS = 1000,
    TABLE_LONGEST_ROW = 1 << 20,
};

#define NO_COLUMN SIZE_MAX
#define DECIMAL_HINT "say which mark is the decimal one: --decimal point or --decimal comma"

/* Separators that are not one character. */
enum {
    SEPARATOR_NONE = '\n', /* a single column */
    SEPARATOR_GAP = '\v',  /* two or more spaces */
    SEPARATOR_BLANK = ' ',
    SEPARATOR_MARKDOWN = '\f', /* bars, but for "\|", and with no quoting */
};

typedef struct {
    const char **cells; /* trimmed, and without the empty ones at the end */
    size_t count;       /* 0 after the last row */
    size_t written;     /* with those empty ones */
    size_t line;
} TextRow;

typedef struct {
    Source *source;
    char separator;
    struct csv_parser parser;
    Buffer text; /* the cells, each ended by a NUL */
    size_t cell_count;
    bool row_ended;
    const char *cells[TABLE_MOST_COLUMNS];
} Rows;

void rows_start(Rows *rows, Source *source, char separator);
void rows_release(Rows *rows);
/* The cells are lent until the next call. */
int rows_next(Rows *rows, TextRow *row, Error *error);
/* "" beyond the end of the row. */
const char *row_cell(const TextRow *row, size_t column);

/* In any letter case, and with or without a colon. `words` ends in NULL. */
bool cell_is_one_of(const char *cell, const char *const *words);
/* Whether it is empty, or says that there is no value. */
bool cell_is_void(const char *cell);
bool cell_names_a_total(const char *cell);
/* Whether the whole cell is a number or a time. */
bool cell_is_figure(const char *cell, Printed *figure);

#endif
