/* A table that a known tool wrote, as CSV or Markdown. It is recognised by its headings, in any
 * order and letter case, so it still reads after a spreadsheet has saved it. */
#ifndef IMPORT_TOOL_TABLE_H
#define IMPORT_TOOL_TABLE_H

#include "import/table/rows.h"
#include "import/timings/reader.h"

typedef struct {
    RunReader *reader;
    void *context;
    char separator;
    StringList headings;
    TextRow row;
    bool is_read[TABLE_MOST_COLUMNS];
} ToolTable;

/* The lists end in NULL. A heading that ends in '*' stands for any that starts so.
 * The first required heading is a single word. */
typedef struct {
    const char *const *required;
    const char *const *redundant; /* these follow from what is read, so nothing is lost with them */
    bool is_markdown;
    int (*read_row)(ToolTable *table, Error *error);
} ToolLayout;

bool tool_table_matches(const ToolLayout *layout, const char *line);
/* Warns of the rows and columns that were not read. */
int tool_table_read(RunReader *reader, const ToolLayout *layout, void *context, Error *error);

/* NO_COLUMN when there is none, which the functions below take as an empty cell. */
size_t tool_column(const ToolTable *table, const char *heading);
/* These mark the column as read. */
const char *tool_cell(ToolTable *table, size_t column);
const char *tool_text(ToolTable *table, const char *heading);
/* NaN for an empty cell. */
int tool_number(ToolTable *table, size_t column, double *number, Error *error);
/* 0 for an empty cell. */
int tool_unit(ToolTable *table, const char *heading, double *unit_ns, Error *error);
/* `text` is the cell or a part of it. `unit_ns` is that of a bare number, or 0 to need --unit. */
int tool_time(ToolTable *table, size_t column, const char *text, double unit_ns, double *ns,
              Error *error);
/* From the columns PREFIXmedian, PREFIXmean, PREFIXmin, PREFIXmax and PREFIXstddev. */
int tool_summary(ToolTable *table, const char *prefix, double unit_ns, Reported *reported,
                 Error *error);
/* NAME=VALUE for each filled column headed PREFIXNAME, in the run's arena and sorted. */
StringList tool_parameters(ToolTable *table, const char *prefix);

#endif
