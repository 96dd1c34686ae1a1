/* Which of a table's columns hold what: from the options, else the header, else the cells. */
#ifndef IMPORT_TABLE_COLUMNS_H
#define IMPORT_TABLE_COLUMNS_H

#include "import/table/heading.h"
#include "import/table/shape.h"

#define NO_COLUMN SIZE_MAX

typedef LIST(size_t) ColumnList;

typedef struct {
    Heading *headings;
    ColumnList times;            /* empty in a table of summaries */
    ColumnList keys;             /* that name the case */
    size_t holding[HOLDS_COUNT]; /* the first column of each kind */
    size_t metrics[METRIC_COUNT];
    char decimal_mark; /* 0 when nothing shows it */
    bool is_own;       /* benchbook's CSV of samples */
} Columns;

int columns_choose(RunReader *reader, const TableShape *shape, Columns *columns, Error *error);
/* Its heading, or "column 2". */
const char *column_name(Arena *arena, const Columns *columns, size_t column);

#endif
