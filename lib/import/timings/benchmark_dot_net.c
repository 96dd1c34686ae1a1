/* BenchmarkDotNet's summary table, from the console or a Markdown report. The columns before Mean
 * say what was run, and those after it are statistics and counters. Error is half of an interval.
 */
#include "import/timings/tool_table.h"

#include <math.h>
#include <string.h>

static const char *const redundant[] = {"Error",       "StdErr", "Ratio",    "RatioSD",
                                        "Alloc Ratio", "Scaled", "ScaledSD", "Baseline",
                                        "Rank",        "Op/s",   NULL};

/* A report sets the first row of each group in bold. */
static void remove_bold(Arena *arena, TextRow *row) {
    for (size_t i = 0; i < row->count; i++) {
        const char *inner = text_after(row->cells[i], "**");
        if (inner && text_ends_with(inner, "**")) {
            row->cells[i] = text_copy_part(arena, inner, strlen(inner) - strlen("**"));
        }
    }
}

/* "24 B", "1.5 KB" of 1,024 bytes, "0.01", a time, or "-" for nothing at all. */
static int read_counter(ToolTable *table, size_t column, Case *item, Error *error) {
    static const char *const sizes[] = {"B", "KB", "MB", "GB", "TB"};
    const char *heading = table->headings.items[column];
    const char *cell = table->row.cells[column];
    Printed figure = {0};
    const char *unit = text_equal(cell, "-") ? "" : printed_number(cell, '.', &figure);
    if (!unit || cell_is_one_of(heading, redundant)) {
        return 0;
    }
    Counter counter = {heading, after_blanks(unit), WHOLE_CASE, figure.value};
    int size = enum_named(sizes, COUNT_OF(sizes), counter.unit);
    if (size >= 0 || text_equal(heading, "Allocated")) {
        counter.unit = "B";
        counter.value *= pow(1024, size > 0 ? size : 0);
    }
    tool_cell(table, column);
    return reader_add_counter(table->reader, item, counter, error);
}

static int read_row(ToolTable *table, Error *error) {
    static const char *const statistics[] = {"Median", "Min", "Max", "StdDev", NULL};
    RunReader *reader = table->reader;
    SCOPED_ARENA(scratch);
    remove_bold(&scratch, &table->row);
    size_t mean = tool_column(table, "Mean");
    const char *type = tool_text(table, "Type");
    const char *name =
        text_printf(&scratch, "%s%s%s", type, *type ? "." : "", tool_text(table, "Method"));
    StringList parameters = {0};
    for (size_t i = 0; i < mean; i++) {
        const char *heading = table->headings.items[i];
        if (i != tool_column(table, "Method") && i != tool_column(table, "Type") &&
            *tool_cell(table, i) && !text_equal(tool_cell(table, i), "?")) {
            LIST_ADD(reader->arena, &parameters,
                     text_printf(reader->arena, "%s=%s", heading, tool_cell(table, i)));
        }
    }
    if (parameters.count > 0) {
        name = text_printf(&scratch, "%s/%s", name, strings_join(&scratch, &parameters, "/"));
    }
    Reported reported;
    Case *item = NULL;
    TRY(tool_summary(table, "", 0, &reported, error));
    TRY(tool_time(table, tool_column(table, "Error"), tool_text(table, "Error"), 0,
                  &reported.margin, error));
    TRY(reader_new_case(reader, name, NULL, &item, error));
    item->parameters = parameters;
    if (isnan(reported.mean)) {
        item->skipped = "failed";
        return 0;
    }
    for (size_t i = mean + 1; i < table->row.count; i++) {
        if (!cell_is_one_of(table->headings.items[i], statistics)) {
            TRY(read_counter(table, i, item, error));
        }
    }
    return reader_summarise(reader, item, reported, error);
}

static const ToolLayout layout = {(const char *const[]){"Method", "Mean", "Error", NULL}, redundant,
                                  true, read_row};

static bool matches(const char *line) {
    return tool_table_matches(&layout, line);
}

static int read_file(RunReader *reader, Error *error) {
    return tool_table_read(reader, &layout, NULL, error);
}

const TimingFormat benchmark_dot_net_format = {"benchmarkdotnet", .matches_line = matches,
                                               .read_text = read_file};
