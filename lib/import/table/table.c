/* A table with a row for each sample or for each summary, or a bare column of numbers. What is
 * ambiguous is refused, naming the option that settles it, and what is left out is warned of. */
#include "base/format.h"
#include "base/quantity.h"
#include "import/table/cells.h"
#include "render/csv.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* A spreadsheet's, which look like comments. */
static const char *const error_words[] = {"#n/a",   "#div/0!", "#value!", "#ref!",
                                          "#name?", "#num!",   "#null!",  NULL};
/* These could be the names of cases, so they mark a footer only in another column. */
static const char *const statistic_words[] = {"mean",   "median", "min",   "max", "sum",
                                              "stddev", "stdev",  "count", NULL};

static void table_release(TableReader *table) {
    buffer_release(&table->name);
}

static void add_to_name(Buffer *name, const char *parameter, const char *text) {
    if (*text) {
        buffer_add_text(name, name->length > 0 ? " " : "");
        buffer_add_text(name, parameter ? parameter : "");
        buffer_add_text(name, parameter ? "=" : "");
        buffer_add_text(name, csv_unguard(text));
    }
}

/* A parameter of "2.000" or "0,5" is respelt, since growth is fitted to 2000 or 0.5. */
static const char *key_cell(const TableReader *table, size_t column, Arena *arena) {
    const char *cell = row_cell(&table->row, column);
    if (table->columns.headings[column].holds != HOLDS_PARAMETER ||
        !cell[strspn(cell, "0123456789")]) {
        return cell;
    }
    char mark = table->columns.decimal_mark;
    Printed figure;
    const char *rest = printed_number(cell, mark, &figure);
    if (!rest || *rest || (figure.doubtful && !mark) ||
        (figure.decimal_mark && figure.decimal_mark != mark)) {
        return cell;
    }
    double plain = 0;
    rest = quantity_scan(cell, &plain);
    return rest && !*rest && plain == figure.value
               ? cell
               : text_copy(arena, format_exact(figure.value).text);
}

/* "big.txt threads=4", and the column's heading when each of several columns is a case. */
static int find_case(TableReader *table, size_t time_column, Case **item, Error *error) {
    RunReader *reader = table->reader;
    const Columns *columns = &table->columns;
    SCOPED_ARENA(arena);
    buffer_truncate(&table->name, 0);
    EACH (key, &columns->keys) {
        const Heading *heading = &columns->headings[*key];
        if (!text_starts_with(heading->text, "parameter_")) { /* hyperfine's command shows it */
            add_to_name(&table->name, heading->holds == HOLDS_PARAMETER ? heading->words : NULL,
                        key_cell(table, *key, &arena));
        }
    }
    if (table->name.length == 0 && table->unnamed_line == 0) {
        table->unnamed_line = table->row.line;
    }
    if (columns->times.count > 1 && !columns->are_rounds) {
        add_to_name(&table->name, NULL, column_name(&arena, columns, time_column));
    }
    size_t known = reader->run->cases.count;
    if (time_column == NO_COLUMN) {
        TRY(reader_new_case(reader, buffer_text(&table->name), NULL, item, error));
    } else {
        TRY(reader_case(reader, buffer_text(&table->name), NULL, item, error));
    }
    if (reader->run->cases.count == known) {
        return 0;
    }
    EACH (key, &columns->keys) {
        const char *value = key_cell(table, *key, &arena);
        if (columns->headings[*key].holds == HOLDS_PARAMETER && *value) {
            reader_add_parameter(reader, *item, columns->headings[*key].words, value);
        }
    }
    return 0;
}

static int leave_out(TableReader *table) {
    table->first_left_out = table->left_out++ == 0 ? table->row.line : table->first_left_out;
    return 0;
}

static int read_samples(TableReader *table, Error *error) {
    Reading reading = reading_of_time(0, NAN);
    TRY(cells_read_outcome(table, &reading.sample, error));
    if (table->columns.times.count == 1) {
        cells_read_metrics(table, &reading);
    }
    size_t before = table->reader->sample_count;
    EACH (column, &table->columns.times) {
        Case *item = NULL;
        TRY(cells_read_time(table, *column, &reading.metrics[METRIC_WALL], error));
        if (!isnan(reading.metrics[METRIC_WALL]) || reading.sample.failed) {
            TRY(find_case(table, *column, &item, error));
            TRY(reader_add_reading(table->reader, item, &reading, error));
        }
    }
    return table->reader->sample_count > before ? 0 : leave_out(table);
}

static int read_summary(TableReader *table, Error *error) {
    Reported reported = reported_nothing();
    double *fields[] = {&reported.median, &reported.mean, &reported.min, &reported.max,
                        &reported.stddev};
    for (Holds holds = HOLDS_MEDIAN; holds <= HOLDS_STDDEV; holds++) {
        TRY(cells_read_time(table, table->columns.holding[holds], fields[holds - HOLDS_MEDIAN],
                            error));
    }
    if (isnan(reported.median) && isnan(reported.mean)) {
        return leave_out(table);
    }
    reported.n = cell_whole_number(cell_holding(table, HOLDS_SAMPLE_COUNT));
    Case *item = NULL;
    TRY(find_case(table, NO_COLUMN, &item, error));
    return reader_summarise(table->reader, item, reported, error);
}

static bool repeats_header(const TableReader *table) {
    const TextRow *header = &table->shape.header;
    size_t same = 0;
    while (same < header->count &&
           strcasecmp(header->cells[same], row_cell(&table->row, same)) == 0) {
        same++;
    }
    return same > 0 && same == header->count;
}

static bool is_comment(const TableReader *table) {
    const ColumnList *times = &table->columns.times;
    const char *first = table->row.cells[0];
    if (*first != '#' || cell_is_one_of(first, error_words)) {
        return false;
    }
    if (first[1] == ' ' && !table->columns.is_own) {
        return true;
    }
    Printed figure;
    return times->count > 0 ? !cell_is_figure(row_cell(&table->row, times->items[0]), &figure)
                            : table->row.count < table->shape.width;
}

static bool is_footer(const TableReader *table) {
    const Columns *columns = &table->columns;
    const Run *run = table->reader->run;
    if (run->cases.count == 0) {
        return false;
    }
    size_t first = 0;
    while (!*table->row.cells[first]) {
        first++;
    }
    const char *cell = table->row.cells[first];
    bool names_case = first < table->shape.width && columns->headings[first].holds == HOLDS_CASE;
    if (names_case && columns->is_own) { /* where a case of that name would start at round 1 */
        return cell_names_a_total(cell) && !text_equal(cell, LIST_LAST(&run->cases)->name) &&
               cell_whole_number(cell_holding(table, HOLDS_ROUND)) != 1;
    }
    if (names_case) {
        return table->reader->options->case_columns.count == 0 && cell_names_a_total(cell);
    }
    return cell_names_a_total(cell) || cell_is_one_of(cell, statistic_words);
}

static int check_width(const TableReader *table, Error *error) {
    const TextRow *row = &table->row;
    const TableShape *shape = &table->shape;
    Source *source = table->reader->source;
    bool by_blanks = shape->separator == SEPARATOR_GAP || shape->separator == SEPARATOR_BLANK;
    bool is_short = row->written < shape->width && (by_blanks || source_line_is_unended(source));
    if (row->count <= shape->width && !is_short) {
        return 0;
    }
    error_set_at(error, source_name(source), row->line,
                 "%zu cell%s, where the table has %zu column%s", row->count,
                 text_plural(row->count), shape->width, text_plural(shape->width));
    return is_short
               ? -1
               : FAIL_HINT(
                     error,
                     "put quotes around a cell that holds the separator, such as a decimal comma");
}

static int read_row(TableReader *table, Error *error) {
    if (table->row.line < table->shape.first_line || repeats_header(table) || is_comment(table)) {
        return 0;
    }
    if (is_footer(table)) {
        return leave_out(table);
    }
    TRY(check_width(table, error));
    bool is_warmup = false;
    TRY(cells_read_flag(table, HOLDS_WARMUP, &is_warmup, error));
    if (is_warmup) {
        return 0;
    }
    return table->columns.times.count > 0 ? read_samples(table, error) : read_summary(table, error);
}

static void finish(const TableReader *table) {
    RunReader *reader = table->reader;
    const char *name = source_name(reader->source);
    columns_warn_of_unread(reader, &table->shape, &table->columns);
    if (table->left_out > 0) {
        warnings_add(reader->arena, &reader->run->warnings, "import-partial",
                     "%s: left out %zu row%s with a total or with no time, %s line %zu", name,
                     table->left_out, text_plural(table->left_out),
                     table->left_out > 1 ? "the first on" : "on", table->first_left_out);
    }
    if (table->unit_overruled) {
        warnings_add(reader->arena, &reader->run->warnings, "import-assumed",
                     "%s: the table gives its own unit, which was used in place of --unit", name);
    }
    /* Merged cells leave the name in the first of their rows alone. */
    if (table->unnamed_line > 0 &&
        reader->run->cases.count > (table->columns.are_rounds ? 1 : table->columns.times.count) &&
        table->columns.times.count > 0) {
        warnings_add(reader->arena, &reader->run->warnings, "import-assumed",
                     "%s: line %zu: rows that name no case were put together as one", name,
                     table->unnamed_line);
    }
    if (!table->columns.is_own) {
        reader_warn_of_twins(reader);
    }
    reader_hash_times(reader);
}

static int read_file(RunReader *reader, Error *error) {
    CLEANUP(table_release) TableReader table = {reader};
    TRY(shape_find(reader, &table.shape, error));
    TRY(columns_choose(reader, &table.shape, &table.columns, error));
    CLEANUP(rows_release) Rows rows;
    rows_start(&rows, reader->source, table.shape.separator);
    for (;;) {
        TRY(rows_next(&rows, &table.row, error));
        if (table.row.count == 0) {
            finish(&table);
            return 0;
        }
        TRY(read_row(&table, error));
    }
}

const TimingFormat table_format = {"table", .read_text = read_file};
