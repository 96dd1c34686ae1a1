#include "import/table/cells.h"

#include "base/quantity.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static const char *const true_words[] = {"1", "true", "yes", "y", "x", "wahr", "vrai", NULL};
static const char *const false_words[] = {"0", "false", "no", "n", "falsch", "faux", NULL};
static const char *const failure_words[] = {"fail",      "failed",  "failure", "error",
                                            "crash",     "crashed", "killed",  "timeout",
                                            "timed out", "false",   "no",      NULL};
static const char *const success_words[] = {"0",      "ok",   "success", "succeeded", "pass",
                                            "passed", "done", "true",    "yes",       NULL};

const char *cell_holding(const TableReader *table, Holds holds) {
    return row_cell(&table->row, table->columns.holding[holds]);
}

static int fail_cell(const TableReader *table, size_t column, const char *problem, Error *error) {
    SCOPED_ARENA(arena);
    return FAIL_AT(error, source_name(table->reader->source), table->row.line,
                   "'%.60s' in %s%.60s%s %s", row_cell(&table->row, column),
                   *table->columns.headings[column].text ? "column '" : "",
                   column_name(&arena, &table->columns, column),
                   *table->columns.headings[column].text ? "'" : "", problem);
}

static int ask(const TableReader *table, size_t column, const char *problem, const char *hint,
               Error *error) {
    fail_cell(table, column, problem, error);
    error->kind = ERROR_USAGE;
    return FAIL_HINT(error, "%s", hint);
}

/* NaN for a cell that is empty or says so. */
static int read_figure(const TableReader *table, size_t column, Printed *figure, Error *error) {
    const char *cell = row_cell(&table->row, column);
    char mark = table->columns.decimal_mark;
    const char *rest = printed_time(cell, mark, figure);
    if (!rest || *rest) {
        *figure = (Printed){.value = NAN};
        return cell_is_void(cell) ? 0
                                  : fail_cell(table, column, "is not a number or a time", error);
    }
    /* Semicolons go with a decimal comma, and any other separator with a point. */
    char usual = table->shape.separator == ';' ? ',' : '.';
    bool contradicts = mark && figure->decimal_mark && figure->decimal_mark != mark;
    if (!mark && figure->doubtful && figure->doubtful != usual) {
        return ask(table, column, "could have decimals or thousands", DECIMAL_HINT, error);
    }
    return contradicts ? fail_cell(table, column,
                                   mark == '.' ? "does not have a decimal point like the rest"
                                               : "does not have a decimal comma like the rest",
                                   error)
                       : 0;
}

static int find_unit(TableReader *table, size_t column, double *unit, Error *error) {
    const char *named = cell_holding(table, HOLDS_UNIT);
    *unit = table->columns.headings[column].unit;
    if (*named) {
        SCOPED_ARENA(arena);
        *unit = quantity_time_unit(named);
        *unit = *unit > 0 ? *unit : heading_read(&arena, named).unit; /* "ns/op" */
        if (*unit == 0) {
            return fail_cell(table, table->columns.holding[HOLDS_UNIT], "is not a unit of time",
                             error);
        }
    }
    double given = table->reader->options->unit_ns;
    table->unit_overruled |= given > 0 && *unit > 0 && *unit != given;
    *unit = *unit > 0 ? *unit : given;
    return 0;
}

/* "1:30" is minutes and seconds, unless the column counts hours and mentions no seconds. */
static bool is_hours_and_minutes(const TableReader *table, size_t column) {
    const Heading *heading = &table->columns.headings[column];
    const char *cell = row_cell(&table->row, column);
    double unit = heading->unit > 0 ? heading->unit : table->reader->options->unit_ns;
    return strchr(cell, ':') == strrchr(cell, ':') && !strcasestr(heading->text, ":s") &&
           (unit == quantity_time_unit("h") || strcasestr(heading->text, "h:m"));
}

int cells_read_time(TableReader *table, size_t column, double *ns, Error *error) {
    Printed figure;
    TRY(read_figure(table, column, &figure, error));
    *ns = figure.is_clock && is_hours_and_minutes(table, column) ? figure.value * 60 : figure.value;
    if (isnan(*ns) || figure.has_unit) {
        return 0;
    }
    double unit = 0;
    TRY(find_unit(table, column, &unit, error));
    *ns = scaled(figure.value, unit);
    return unit > 0 ? 0
                    : ask(table, column, "has no unit",
                          "give it with --unit (ns, us, ms, s, min or h), or in the header: "
                          "\"time (ms)\"",
                          error);
}

void cells_read_metrics(TableReader *table, Reading *reading) {
    Error ignored;
    for (BuiltIn metric = METRIC_USER; metric < METRIC_COUNT; metric++) {
        size_t column = table->columns.metrics[metric];
        if (cell_is_void(row_cell(&table->row, column))) {
            continue;
        }
        double unit = table->columns.headings[column].unit;
        Printed figure;
        if (metric == METRIC_USER || metric == METRIC_SYSTEM) {
            if (cells_read_time(table, column, &figure.value, &ignored) == 0) {
                reading->metrics[metric] = figure.value;
                continue;
            }
        } else if (unit > 0 && read_figure(table, column, &figure, &ignored) == 0 &&
                   !figure.has_unit) {
            reading->metrics[metric] = scaled(figure.value, unit);
            continue;
        }
        table->columns.is_unread[column] = true;
    }
}

double cell_whole_number(const char *cell) {
    Printed figure;
    return cell_is_figure(cell, &figure) && figure.value == floor(figure.value) ? figure.value
                                                                                : (double)NAN;
}

int cells_read_flag(const TableReader *table, Holds holds, bool *flag, Error *error) {
    const char *cell = cell_holding(table, holds);
    if (cell_is_void(cell)) {
        return 0;
    }
    *flag = cell_is_one_of(cell, true_words);
    return *flag || cell_is_one_of(cell, false_words)
               ? 0
               : fail_cell(table, table->columns.holding[holds], "is not true or false", error);
}

/* Whether the columns of words tell of a failure. A status such as 1 or 200 could mean either. */
static bool says_failure(TableReader *table) {
    const char *exit = cell_holding(table, HOLDS_EXIT);
    const char *succeeded = cell_holding(table, HOLDS_SUCCEEDED);
    const char *status = cell_holding(table, HOLDS_STATUS);
    if (cell_is_one_of(status, failure_words) || cell_is_one_of(succeeded, failure_words) ||
        cell_is_one_of(succeeded, false_words)) {
        return true;
    }
    if (!table->has_odd_status && !cell_is_one_of(status, success_words) && !cell_is_void(status)) {
        table->has_odd_status = true;
        warnings_add(table->reader->arena, &table->reader->run->warnings, "import-assumed",
                     "%s: line %zu: the status '%.40s' was counted as a success; exit codes "
                     "belong under the heading 'exit'",
                     source_name(table->reader->source), table->row.line, status);
    }
    /* Such as "SIGSEGV". */
    return isnan(cell_whole_number(exit)) && !cell_is_void(exit) &&
           !cell_is_one_of(exit, success_words);
}

int cells_read_outcome(TableReader *table, Sample *sample, Error *error) {
    double round = cell_whole_number(cell_holding(table, HOLDS_ROUND));
    sample->round = table->columns.is_own && round >= 1 && round <= INT32_MAX ? (int32_t)round : 0;
    sample_set_exit(sample, cell_whole_number(cell_holding(table, HOLDS_EXIT)));
    sample_set_signal(sample, cell_whole_number(cell_holding(table, HOLDS_SIGNAL)));
    bool timed_out = false;
    TRY(cells_read_flag(table, HOLDS_TIMED_OUT, &timed_out, error));
    bool failed = sample->failed || timed_out || says_failure(table);
    TRY(cells_read_flag(table, HOLDS_FAILED, &failed, error));
    bool sliced = false;
    TRY(cells_read_flag(table, HOLDS_SLICED, &sliced, error));
    sample->sliced = sliced;
    sample->timed_out = timed_out;
    sample->failed = failed;
    return 0;
}
