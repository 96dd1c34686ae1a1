/* hyperfine's summaries: --export-csv, --export-markdown, and what it prints. */
#include "base/quantity.h"
#include "import/timings/tool_table.h"
#include "render/csv.h"

#include <math.h>
#include <string.h>

/* Version 2 has six columns for each metric: NAME_unit, NAME_median and so on. Of the metrics but
 * time, the median is kept. */
static int read_other_metrics(ToolTable *table, Case *item, Error *error) {
    EACH (heading, &table->headings) {
        const char *end = strcasestr(*heading, "_median");
        if (!end || strcasestr(*heading, "time_wall_clock_")) {
            continue;
        }
        SCOPED_ARENA(scratch);
        const char *name = text_copy_part(&scratch, *heading, (size_t)(end - *heading));
        Reported reported;
        TRY(tool_summary(table, text_printf(&scratch, "%s_", name), 1, &reported, error));
        Counter median = {name, tool_text(table, text_printf(&scratch, "%s_unit", name)),
                          WHOLE_CASE, reported.median};
        TRY(reader_add_counter(table->reader, item, median, error));
    }
    return 0;
}

static int read_csv_row(ToolTable *table, Error *error) {
    static const char *const cpu_times[] = {"user", "system"};
    bool is_first_version = tool_column(table, "mean") != NO_COLUMN;
    double unit_ns = SECOND_NS;
    if (!is_first_version) {
        TRY(tool_unit(table, "time_wall_clock_unit", &unit_ns, error));
    }
    Reported reported;
    TRY(tool_summary(table, is_first_version ? "" : "time_wall_clock_", unit_ns, &reported, error));
    Case *item = NULL;
    TRY(reader_add_summary(table->reader, csv_unguard(tool_text(table, "command")), reported, &item,
                           error));
    item->parameters = tool_parameters(table, "parameter_");
    for (size_t i = 0; i < COUNT_OF(cpu_times); i++) {
        size_t column = tool_column(table, cpu_times[i]);
        Counter mean = {cpu_times[i], UNIT_NS, WHOLE_CASE};
        TRY(tool_time(table, column, tool_cell(table, column), SECOND_NS, &mean.value, error));
        TRY(reader_add_counter(table->reader, item, mean, error));
    }
    return read_other_metrics(table, item, error);
}

static const ToolLayout first_csv = {
    (const char *const[]){"command", "mean", "stddev", "median", "user", "system", NULL},
    .read_row = read_csv_row};
static const ToolLayout second_csv = {
    (const char *const[]){"command", "time_wall_clock_mean", NULL}, .read_row = read_csv_row};

static bool matches_first_csv(const char *line) {
    return tool_table_matches(&first_csv, line);
}

static int read_first_csv(RunReader *reader, Error *error) {
    TRY(tool_table_read(reader, &first_csv, NULL, error));
    reader_hash_times(reader);
    return 0;
}

static bool matches_second_csv(const char *line) {
    return tool_table_matches(&second_csv, line);
}

static int read_second_csv(RunReader *reader, Error *error) {
    return tool_table_read(reader, &second_csv, NULL, error);
}

/* "10.0 ± 0.2" under "Mean [ms]". `spread` may be NULL. */
static int read_markdown_time(ToolTable *table, const char *heading, double *ns, double *spread,
                              Error *error) {
    size_t column = tool_column(table, heading);
    if (column == NO_COLUMN) {
        return 0;
    }
    SCOPED_ARENA(scratch);
    const char *unit = strchr(table->headings.items[column], '[') + 1;
    double unit_ns = quantity_time_unit(text_copy_part(&scratch, unit, strcspn(unit, "]")));
    char *cell = text_copy(&scratch, tool_cell(table, column));
    char *mark = spread ? strstr(cell, "±") : NULL;
    if (mark) {
        *mark = '\0';
        TRY(tool_time(table, column, trim_blanks(mark + strlen("±")), unit_ns, spread, error));
    }
    return tool_time(table, column, trim_blanks(cell), unit_ns, ns, error);
}

static int read_markdown_row(ToolTable *table, Error *error) {
    Reported reported = reported_nothing();
    TRY(read_markdown_time(table, "Mean [*", &reported.mean, &reported.stddev, error));
    TRY(read_markdown_time(table, "Min [*", &reported.min, NULL, error));
    TRY(read_markdown_time(table, "Max [*", &reported.max, NULL, error));
    SCOPED_ARENA(scratch);
    const char *name = tool_text(table, "Command");
    size_t length = strlen(name);
    if (length > 2 && strchr("`=", *name) && name[length - 1] == *name) { /* = in Org mode */
        name = text_copy_part(&scratch, name + 1, length - 2);
    }
    Case *item = NULL;
    return reader_add_summary(table->reader, name, reported, &item, error);
}

static const ToolLayout markdown = {(const char *const[]){"Command", "Mean [*", NULL},
                                    (const char *const[]){"Relative", NULL}, true,
                                    read_markdown_row};

static bool matches_markdown(const char *line) {
    return tool_table_matches(&markdown, line);
}

static int read_markdown(RunReader *reader, Error *error) {
    return tool_table_read(reader, &markdown, NULL, error);
}

static bool matches_console(const char *line) {
    line = after_blanks(line);
    return text_starts_with(line, "Time (mean ") || text_starts_with(line, "Time (abs ");
}

/* The times that follow the line's label, in order; NaN for those that it lacks. */
static void scan_times(const char *line, double *times, size_t count) {
    const char *at = strchr(line, ':');
    for (size_t i = 0; i < count; i++) {
        Printed time = {0};
        at = at ? strpbrk(at, "0123456789") : NULL;
        at = at ? printed_time(at, '.', &time) : NULL;
        times[i] = at && time.has_unit ? time.value : (double)NAN;
        if (at && !time.has_unit) {
            times[i] = text_starts_with(after_blanks(at), "runs") ? time.value : (double)NAN;
        }
    }
}

typedef struct {
    RunReader *reader;
    Case *item; /* the latest, until its range has come */
} HyperfineConsole;

static int read_console_time(RunReader *reader, Case *item, const char *line, Error *error) {
    bool is_mean = text_starts_with(line, "Time (mean ");
    double times[4];
    scan_times(line, times, COUNT_OF(times));
    Reported reported = reported_nothing();
    reported.mean = times[0];
    reported.stddev = is_mean ? times[1] : (double)NAN;
    reported.n = is_mean ? (double)NAN : 1;
    TRY(reader_summarise(reader, item, reported, error));
    const double *cpu = times + 1 + is_mean;
    TRY(reader_add_counter(reader, item, (Counter){"user", UNIT_NS, WHOLE_CASE, cpu[0]}, error));
    return reader_add_counter(reader, item, (Counter){"system", UNIT_NS, WHOLE_CASE, cpu[1]},
                              error);
}

static int read_console_line(void *context, char *line, Error *error) {
    HyperfineConsole *console = context;
    RunReader *reader = console->reader;
    const char *number = text_after(line, "Benchmark ");
    const char *name = number ? text_after(number + strspn(number, "#0123456789"), ": ") : NULL;
    if (name) {
        return reader_new_case(reader, name, NULL, &console->item, error);
    }
    if (matches_console(line)) {
        if (!console->item || case_is_summary(console->item)) {
            TRY(reader_new_case(reader, NULL, NULL, &console->item, error));
        }
        return read_console_time(reader, console->item, line, error);
    }
    if (text_starts_with(line, "Range (min ") && console->item && case_is_summary(console->item)) {
        double figures[3];
        scan_times(line, figures, COUNT_OF(figures));
        Reported reported = *reader_summary(reader, console->item);
        reported.min = figures[0];
        reported.max = figures[1];
        reported.n = figures[2];
        return reader_summarise(reader, console->item, reported, error);
    }
    return 0;
}

static int read_console(RunReader *reader, Error *error) {
    return reader_each_line(reader, read_console_line, &(HyperfineConsole){reader}, error);
}

const TimingFormat hyperfine_first_csv_format = {"hyperfine-csv", .matches_line = matches_first_csv,
                                                 .read_text = read_first_csv};
const TimingFormat hyperfine_second_csv_format = {
    "hyperfine-csv", .matches_line = matches_second_csv, .read_text = read_second_csv};
const TimingFormat hyperfine_markdown_format = {
    "hyperfine-markdown", .matches_line = matches_markdown, .read_text = read_markdown};
const TimingFormat hyperfine_console_format = {"hyperfine-text", .matches_line = matches_console,
                                               .read_text = read_console};
