#include "import/timings/tool_table.h"

#include "base/quantity.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static const char *after_gap(const char *text) {
    return after_blanks(text + strspn(text, "_"));
}

/* "Real Time" is "real_time". */
static bool heading_is(const char *heading, const char *pattern) {
    for (; *pattern && *pattern != '*'; pattern = after_gap(pattern + 1)) {
        if (strncasecmp(heading, pattern, 1) != 0) {
            return false;
        }
        heading = after_gap(heading + 1);
    }
    return *pattern || !*heading;
}

static size_t find_heading(const char *const *headings, size_t count, const char *pattern) {
    for (size_t i = 0; i < count; i++) {
        if (heading_is(headings[i], pattern)) {
            return i;
        }
    }
    return NO_COLUMN;
}

/* How many columns it takes to hold the required ones; 0 when one is missing. */
static size_t required_width(const ToolLayout *layout, const char *const *headings, size_t count) {
    size_t width = 0;
    for (const char *const *pattern = layout->required; *pattern; pattern++) {
        size_t column = find_heading(headings, count, *pattern);
        if (column == NO_COLUMN) {
            return 0;
        }
        width = column < width ? width : column + 1;
    }
    return width;
}

/* 0 when the line is not the header. */
static char separator_of(const ToolLayout *layout, const char *line) {
    if (!strcasestr(line, layout->required[0]) || strlen(line) > TABLE_LONGEST_ROW) {
        return 0;
    }
    for (const char *separator = layout->is_markdown ? "|" : ",;\t|"; *separator; separator++) {
        SCOPED_ARENA(scratch);
        StringList cells = text_split(&scratch, line, *separator);
        EACH (cell, &cells) {
            char *bare = trim_blanks(text_copy(&scratch, *cell));
            if (*bare == '"' && text_ends_with(bare + 1, "\"")) {
                bare[strlen(bare) - 1] = '\0';
                bare++;
            }
            *cell = trim_blanks(bare);
        }
        if (required_width(layout, cells.items, cells.count) > 0) {
            return *separator;
        }
    }
    return 0;
}

bool tool_table_matches(const ToolLayout *layout, const char *line) {
    return separator_of(layout, line) != 0;
}

/* Reads up to the header, and gives its separator. What a tool prints before it can be a date. */
static int skip_to_header(RunReader *reader, const ToolLayout *layout, char *separator,
                          Error *error) {
    for (const char *at = source_peek(reader->source); *at; at += *at == '\n') {
        SCOPED_ARENA(scratch);
        char *line = text_copy_part(&scratch, at, strcspn(at, "\n"));
        at += strlen(line);
        tidy_line(line);
        *separator = separator_of(layout, line);
        if (*separator) {
            break;
        }
        reader_note_date(reader, line);
        TRY(source_read_line(reader->source, &line, error));
    }
    return 0;
}

static void warn_of_unread(ToolTable *table, const ToolLayout *layout, const bool *is_filled) {
    RunReader *reader = table->reader;
    for (size_t i = 0; i < table->headings.count; i++) {
        bool is_lost = is_filled[i] && !table->is_read[i];
        for (const char *const *pattern = layout->redundant; pattern && *pattern; pattern++) {
            is_lost &= !heading_is(table->headings.items[i], *pattern);
        }
        if (is_lost && *table->headings.items[i]) {
            reader_leave_out_column(reader, table->headings.items[i]);
        }
    }
}

static bool repeats_header(const ToolTable *table) {
    const StringList cells = {table->row.cells, table->row.count};
    return strings_equal(&table->headings, &cells);
}

static void take_header(ToolTable *table) {
    Arena *scratch = table->reader->scratch;
    table->headings.count = 0;
    for (size_t i = 0; i < table->row.count; i++) {
        LIST_ADD(scratch, &table->headings, text_copy(scratch, table->row.cells[i]));
        table->is_read[i] = false;
    }
}

static int read_row(ToolTable *table, const ToolLayout *layout, bool *is_filled, Error *error) {
    RunReader *reader = table->reader;
    const TextRow *row = &table->row;
    const char *first = row->cells[0];
    if ((layout->is_markdown && row->written == 1) || text_starts_with(first, "# ")) {
        return 0;
    }
    size_t width = table->headings.count;
    bool is_cut = row->written < width && source_line_is_unended(reader->source);
    if (row->count > width || is_cut) {
        return READER_FAIL(reader, error, "%zu cell%s, where the table has %zu columns", row->count,
                           text_plural(row->count), width);
    }
    if (row->count == 1 || cell_names_a_total(first) ||
        row->written < required_width(layout, table->headings.items, width)) {
        reader_leave_out(reader, "a row that is no result");
        return 0;
    }
    for (size_t i = 0; i < row->count; i++) {
        is_filled[i] |= *row->cells[i] != '\0';
    }
    return layout->read_row(table, error);
}

int tool_table_read(RunReader *reader, const ToolLayout *layout, void *context, Error *error) {
    ToolTable table = {reader, context};
    bool is_filled[TABLE_MOST_COLUMNS] = {0};
    TRY(skip_to_header(reader, layout, &table.separator, error));
    if (reader->options->time_columns.count + reader->options->case_columns.count > 0) {
        warnings_add(reader->arena, &reader->run->warnings, "import-assumed",
                     "%s: it was read as %s, so --column and --case-column were not used",
                     source_name(reader->source), reader->run->source_format);
    }
    CLEANUP(rows_release) Rows rows;
    rows_start(&rows, reader->source,
               (char)(layout->is_markdown ? SEPARATOR_MARKDOWN : table.separator));
    for (;;) {
        TRY(rows_next(&rows, &table.row, error));
        bool is_header = required_width(layout, table.row.cells, table.row.count) > 0;
        if (table.row.count == 0 || (is_header && !repeats_header(&table))) {
            warn_of_unread(&table, layout, is_filled);
            memset(is_filled, 0, sizeof is_filled);
            take_header(&table);
        }
        if (table.row.count == 0) {
            return 0;
        }
        if (is_header) {
            reader->reports++;
        } else {
            TRY(read_row(&table, layout, is_filled, error));
        }
    }
}

size_t tool_column(const ToolTable *table, const char *heading) {
    return find_heading(table->headings.items, table->headings.count, heading);
}

const char *tool_cell(ToolTable *table, size_t column) {
    if (column != NO_COLUMN) {
        table->is_read[column] = true;
    }
    return row_cell(&table->row, column);
}

const char *tool_text(ToolTable *table, const char *heading) {
    return tool_cell(table, tool_column(table, heading));
}

static int refuse(const ToolTable *table, size_t column, const char *problem, const char *hint,
                  Error *error) {
    READER_FAIL(table->reader, error, "'%.60s' in column '%.60s' %s", row_cell(&table->row, column),
                table->headings.items[column], problem);
    if (!hint) {
        return -1;
    }
    error->kind = ERROR_USAGE;
    return FAIL_HINT(error, "%s", hint);
}

static int read_figure(ToolTable *table, size_t column, const char *text, Printed *figure,
                       Error *error) {
    *figure = (Printed){.value = NAN};
    tool_cell(table, column);
    if (cell_is_void(text)) {
        return 0;
    }
    /* The tools write a point. Their Markdown has not been through a spreadsheet. */
    char mark = table->reader->options->decimal_mark;
    mark = (char)(!mark && table->separator == '|' ? '.' : mark);
    const char *rest = printed_time(text, mark, figure);
    if (!rest || *rest) {
        return refuse(table, column, "is not a number", NULL, error);
    }
    if (!mark && figure->doubtful && figure->doubtful != (table->separator == ';' ? ',' : '.')) {
        return refuse(table, column, "could have decimals or thousands", DECIMAL_HINT, error);
    }
    return 0;
}

int tool_number(ToolTable *table, size_t column, double *number, Error *error) {
    Printed figure;
    TRY(read_figure(table, column, tool_cell(table, column), &figure, error));
    *number = figure.value;
    return figure.has_unit ? refuse(table, column, "is not a plain number", NULL, error) : 0;
}

int tool_unit(ToolTable *table, const char *heading, double *unit_ns, Error *error) {
    const char *unit = tool_text(table, heading);
    *unit_ns = quantity_time_unit(unit);
    if (*unit && *unit_ns == 0) {
        return refuse(table, tool_column(table, heading), "is not a unit of time", NULL, error);
    }
    return 0;
}

int tool_time(ToolTable *table, size_t column, const char *text, double unit_ns, double *ns,
              Error *error) {
    Printed figure;
    TRY(read_figure(table, column, text, &figure, error));
    unit_ns = unit_ns > 0 ? unit_ns : table->reader->options->unit_ns;
    *ns = figure.has_unit ? figure.value : scaled(figure.value, unit_ns);
    if (!isnan(*ns) && !figure.has_unit && unit_ns == 0) {
        return refuse(table, column, "has no unit", "give it with --unit", error);
    }
    return 0;
}

int tool_summary(ToolTable *table, const char *prefix, double unit_ns, Reported *reported,
                 Error *error) {
    static const char *const names[] = {"median", "mean", "min", "max", "stddev"};
    *reported = reported_nothing();
    double *fields[] = {&reported->median, &reported->mean, &reported->min, &reported->max,
                        &reported->stddev};
    SCOPED_ARENA(scratch);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        size_t column = tool_column(table, text_printf(&scratch, "%s%s", prefix, names[i]));
        TRY(tool_time(table, column, tool_cell(table, column), unit_ns, fields[i], error));
    }
    return 0;
}

StringList tool_parameters(ToolTable *table, const char *prefix) {
    Arena *arena = table->reader->arena;
    StringList parameters = {0};
    for (size_t i = 0; i < table->headings.count; i++) {
        const char *heading = table->headings.items[i];
        if (strncasecmp(heading, prefix, strlen(prefix)) == 0 && *tool_cell(table, i)) {
            LIST_ADD(arena, &parameters,
                     text_printf(arena, "%s=%s", heading + strlen(prefix), tool_cell(table, i)));
        }
    }
    strings_sort(&parameters);
    return parameters;
}
