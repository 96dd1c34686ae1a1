/* Which of a table's columns hold what: from the options, else the header, else the cells. */
#ifndef IMPORT_TABLE_COLUMNS_H
#define IMPORT_TABLE_COLUMNS_H

#include "import/table/heading.h"
#include "import/table/shape.h"

typedef LIST(size_t) ColumnList;

typedef struct {
    Heading *headings;
    ColumnList times;            /* empty in a table of summaries */
    ColumnList keys;             /* that name the case */
    size_t holding[HOLDS_COUNT]; /* the first column of each kind */
    size_t metrics[METRIC_COUNT];
    bool *is_unread;   /* for each column */
    bool are_rounds;   /* the times are "run 1", "run 2": samples of one case, not a case each */
    char decimal_mark; /* 0 when nothing shows it */
    bool is_own;       /* benchbook's CSV of samples */
} Columns;

int columns_choose(RunReader *reader, const TableShape *shape, Columns *columns, Error *error);
void columns_warn_of_unread(RunReader *reader, const TableShape *shape, const Columns *columns);
/* Its heading, or "column 2". */
const char *column_name(Arena *arena, const Columns *columns, size_t column);

#endif
