/* pytest-benchmark's summaries: the table that it prints, and the CSV of its `compare`. In the
 * table the user chooses the columns, and "(1.08)" after a figure is its ratio to the best. */
#include "base/quantity.h"
#include "import/timings/tool_table.h"

#include <math.h>
#include <string.h>

static int read_csv_row(ToolTable *table, Error *error) {
    Reported reported;
    Case *item = NULL;
    TRY(tool_summary(table, "", SECOND_NS, &reported, error));
    TRY(tool_number(table, tool_column(table, "rounds"), &reported.n, error));
    TRY(reader_add_summary(table->reader, tool_text(table, "name"), reported, &item, error));
    item->parameters = tool_parameters(table, "param:");
    return 0;
}

static const ToolLayout csv_layout = {
    (const char *const[]){"outliers", "name", "mean", "iqr", "rounds", "iterations", NULL},
    (const char *const[]){"iqr", "outliers", "ops", "iterations", NULL}, .read_row = read_csv_row};

static bool matches_csv(const char *line) {
    return tool_table_matches(&csv_layout, line);
}

static int read_csv(RunReader *reader, Error *error) {
    return tool_table_read(reader, &csv_layout, NULL, error);
}

typedef struct {
    RunReader *reader;
    double unit_ns;
    StringList headings;
    size_t rules; /* since the header; the rows are between the first and the second */
} PytestTable;

static bool matches_text(const char *line) {
    return text_starts_with(after_blanks(line), "Name (time in ");
}

static void read_header(PytestTable *table, const StringList *words) {
    Arena *scratch = table->reader->scratch;
    const char *unit = word_at(words, 3);
    table->unit_ns = quantity_time_unit(text_copy_part(scratch, unit, strcspn(unit, ")")));
    table->headings.count = table->rules = 0;
    for (size_t i = 4; i < words->count; i++) {
        if (*words->items[i] != '(') {
            LIST_ADD(scratch, &table->headings, text_copy(scratch, words->items[i]));
        }
    }
}

static int read_row(PytestTable *table, const StringList *words, Error *error) {
    static const char *const kept[] = {"Median", "Mean", "Min", "Max", "StdDev", "Rounds"};
    Reported reported = reported_nothing();
    double *fields[] = {&reported.median, &reported.mean,   &reported.min,
                        &reported.max,    &reported.stddev, &reported.n};
    size_t at = words->count;
    for (size_t column = table->headings.count; column-- > 0;) {
        at -= at > 0 && *word_at(words, at - 1) == '(';
        int field = enum_named(kept, COUNT_OF(kept), table->headings.items[column]);
        double number = at > 1 ? word_number(words, --at, '.') : (double)NAN;
        if (field >= 0 && isnan(number)) {
            return READER_FAIL(table->reader, error, "the row has no number under %s", kept[field]);
        }
        if (field >= 0) {
            *fields[field] = fields[field] == &reported.n ? number : scaled(number, table->unit_ns);
        }
    }
    SCOPED_ARENA(scratch);
    Case *item = NULL;
    return reader_add_summary(table->reader, words_before(&scratch, words, at), reported, &item,
                              error);
}

static int read_text_line(void *context, char *line, Error *error) {
    PytestTable *table = context;
    SCOPED_ARENA(scratch);
    StringList words = words_of(&scratch, line);
    if (matches_text(line)) {
        read_header(table, &words);
        return table->unit_ns > 0 ? 0 : READER_FAIL(table->reader, error, "unknown unit of time");
    }
    if (text_starts_with(line, "-----")) {
        table->rules++;
        return 0;
    }
    return *line && table->unit_ns > 0 && table->rules == 1 ? read_row(table, &words, error) : 0;
}

static int read_text(RunReader *reader, Error *error) {
    return reader_each_line(reader, read_text_line, &(PytestTable){reader}, error);
}

const TimingFormat pytest_csv_format = {"pytest-benchmark-csv", .matches_line = matches_csv,
                                        .read_text = read_csv};
const TimingFormat pytest_text_format = {"pytest-benchmark-text", .matches_line = matches_text,
                                         .read_text = read_text};
