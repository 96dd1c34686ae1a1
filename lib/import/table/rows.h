/* Lines as rows of cells. Blank rows and rules such as "---|---" are passed over. */
#ifndef IMPORT_TABLE_ROWS_H
#define IMPORT_TABLE_ROWS_H

#include "base/list.h"
#include "import/source.h"

#include <csv.h>

enum {
    TABLE_MOST_COLUMNS = 1000,
    TABLE_LONGEST_ROW = 1 << 20,
};

/* Separators that are not one character. */
enum {
    SEPARATOR_NONE = '\n', /* a single column */
    SEPARATOR_GAP = '\v',  /* two or more spaces */
    SEPARATOR_BLANK = ' ',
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

#endif
