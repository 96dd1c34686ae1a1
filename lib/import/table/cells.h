/* What the cells of a table's current row say: its times, its metrics and how it ended. */
#ifndef IMPORT_TABLE_CELLS_H
#define IMPORT_TABLE_CELLS_H

#include "import/table/columns.h"

typedef struct {
    RunReader *reader;
    TableShape shape;
    Columns columns;
    TextRow row;
    Buffer name;
    size_t left_out;
    size_t first_left_out; /* its line */
    bool unit_overruled;
    bool has_odd_status;
    size_t unnamed_line; /* of a row whose cells name no case */
} TableReader;

/* NaN for anything else. */
double cell_whole_number(const char *cell);
/* "" when the table has no such column. */
const char *cell_holding(const TableReader *table, Holds holds);

/* NaN for a cell that is empty or says so. */
int cells_read_time(TableReader *table, size_t column, double *ns, Error *error);
/* An empty cell leaves the flag as it is. */
int cells_read_flag(const TableReader *table, Holds holds, bool *flag, Error *error);
/* The round, the exit status and whether it failed. */
int cells_read_outcome(TableReader *table, Sample *sample, Error *error);
/* A metric that cannot be read is unknown: "user" might be someone's name. */
void cells_read_metrics(TableReader *table, Reading *reading);

#endif
