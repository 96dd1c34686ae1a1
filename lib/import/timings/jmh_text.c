/* The table that ends JMH's output, and its CSV. A row is a summary: its score is the mean, and
 * its error half of an interval, not a deviation. "Benchmark:metric" is a secondary metric. */
#include "import/timings/jmh.h"
#include "import/timings/tool_table.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *label;
    StringList parameters; /* in the run's arena */
    const char *mode;
    double count;
    double score;
    double margin;
    const char *unit;
} JmhRow;

typedef struct {
    RunReader *reader;
    Map cases; /* the latest of each name and mode */
    bool has_header;
    size_t indent; /* words before the name, as in sbt's "[info]" */
    StringList parameter_names;
} JmhTable;

static int add_secondary(RunReader *reader, Case *item, const char *name, const JmhRow *row,
                         Error *error) {
    if (!jmh_is_percentile(name)) {
        return reader_add_counter(reader, item, (Counter){name, row->unit, WHOLE_CASE, row->score},
                                  error);
    }
    ScoreUnit unit = jmh_score_unit(row->unit);
    if (!case_is_summary(item) || unit.ns == 0 || unit.is_rate) {
        return 0;
    }
    Reported reported = *reader_summary(reader, item);
    double ns = jmh_score_ns(row->score, unit);
    reported.min = text_equal(name, "p0.00") ? ns : reported.min;
    reported.median = text_equal(name, "p0.50") ? ns : reported.median;
    reported.max = text_equal(name, "p1.00") ? ns : reported.max;
    return reader_summarise(reader, item, reported, error);
}

static int add_row(JmhTable *table, const JmhRow *row, Error *error) {
    RunReader *reader = table->reader;
    SCOPED_ARENA(scratch);
    const char *colon = strchr(row->label, ':');
    const char *name = jmh_case_name(
        &scratch, text_copy_part(&scratch, row->label, strcspn(row->label, ":")), &row->parameters);
    const char *key = text_printf(&scratch, "%s\n%s", name, row->mode);
    size_t index = 0;
    if (colon && map_find(&table->cases, key, &index)) {
        return add_secondary(reader, &reader->run->cases.items[index], jmh_metric_name(colon + 1),
                             row, error);
    }
    if (colon) {
        reader_leave_out(reader, "a secondary metric of a benchmark that is not there");
        return 0;
    }
    ScoreUnit unit = jmh_score_unit(row->unit);
    if (unit.ns == 0) {
        return READER_FAIL(reader, error, "'%.40s' is not a unit of JMH's scores", row->unit);
    }
    Case *item = NULL;
    map_put(reader->scratch, &table->cases, key, reader->run->cases.count);
    TRY(reader_new_case(reader, name, row->mode, &item, error));
    item->parameters = row->parameters;
    Reported reported = reported_nothing();
    reported.n = row->count;
    double ns = jmh_score_ns(row->score, unit);
    *(unit.is_rate ? &reported.estimate : &reported.mean) = ns;
    if (row->margin >= 0 && row->margin < row->score) {
        reported.margin = fabs(jmh_score_ns(row->score - row->margin, unit) - ns);
    }
    if (isnan(ns)) {
        item->skipped = "it has no score";
        return 0;
    }
    return reader_summarise(reader, item, reported, error);
}

static int read_csv_row(ToolTable *table, Error *error) {
    JmhRow row = {tool_text(table, "Benchmark"), tool_parameters(table, "Param: "),
                  tool_text(table, "Mode"), .unit = tool_text(table, "Unit")};
    TRY(tool_number(table, tool_column(table, "Samples"), &row.count, error));
    TRY(tool_number(table, tool_column(table, "Score"), &row.score, error));
    TRY(tool_number(table, tool_column(table, "Score Error*"), &row.margin, error));
    return add_row(table->context, &row, error);
}

static const ToolLayout csv_layout = {
    (const char *const[]){"Score", "Benchmark", "Mode", "Unit", NULL},
    (const char *const[]){"Threads", "Score Error*", NULL}, .read_row = read_csv_row};

static bool matches_csv(const char *line) {
    return tool_table_matches(&csv_layout, line);
}

static int read_csv(RunReader *reader, Error *error) {
    return tool_table_read(reader, &csv_layout, &(JmhTable){reader}, error);
}

/* Where "Benchmark" stands in "Benchmark (len) Mode Cnt Score Error Units"; else the count. */
static size_t find_header(const StringList *words) {
    size_t at = text_equal(word_at(words, 0), "Benchmark") ? 0 : 1;
    bool is_header = text_equal(word_at(words, at), "Benchmark") && words->count >= at + 6 &&
                     words_start_with(words, words->count - 5, "Mode Cnt Score Error Units");
    return is_header ? at : words->count;
}

/* A value can hold blanks, which only one parameter leaves beyond doubt. */
static int read_parameters(const JmhTable *table, const StringList *values, StringList *parameters,
                           Error *error) {
    Arena *arena = table->reader->arena;
    const StringList *names = &table->parameter_names;
    if (values->count != names->count && names->count != 1) {
        return READER_FAIL(table->reader, error, "cannot tell its %zu parameters apart",
                           names->count);
    }
    for (size_t i = 0; i < names->count; i++) {
        const char *value = names->count == 1 ? strings_join(arena, values, " ") : values->items[i];
        if (!text_equal(value, "N/A")) {
            LIST_ADD(arena, parameters, text_printf(arena, "%s=%s", names->items[i], value));
        }
    }
    strings_sort(parameters);
    return 0;
}

static int read_text_line(void *context, char *line, Error *error) {
    static const char *const modes[] = {"thrpt", "avgt", "sample", "ss", NULL};
    JmhTable *table = context;
    Arena *lasting = table->reader->scratch;
    SCOPED_ARENA(scratch);
    StringList words = words_of(&scratch, line);
    if (find_header(&words) < words.count) {
        table->has_header = true;
        table->indent = find_header(&words);
        table->parameter_names.count = 0;
        for (size_t i = table->indent + 1; i < words.count - 5; i++) {
            const char *name = words.items[i] + (*words.items[i] == '(');
            LIST_ADD(lasting, &table->parameter_names,
                     text_copy_part(lasting, name, strcspn(name, ")")));
        }
        return 0;
    }
    size_t first = table->indent + 1;
    size_t mode = words.count;
    for (size_t i = first; i < words.count; i++) {
        mode = text_is_one_of(words.items[i], modes) ? i : mode;
    }
    if (!table->has_header || mode == words.count || *line == '#') {
        return 0;
    }
    /* The count is blank for a single iteration, and a tiny score is "≈ 10⁻⁴". */
    bool has_count = !isnan(word_count(&words, mode + 1)) &&
                     (!isnan(word_number(&words, mode + 2, EITHER_MARK)) ||
                      !strpbrk(word_at(&words, mode + 1), ".,"));
    JmhRow row = {words.items[table->indent],
                  .mode = words.items[mode],
                  .count = has_count ? word_count(&words, mode + 1) : (double)NAN,
                  .score = word_number(&words, mode + 1 + has_count, EITHER_MARK),
                  .margin = word_number(&words, mode + 3 + has_count, EITHER_MARK),
                  .unit = *LIST_LAST(&words)};
    if (isnan(row.score) && !strstr(line, "≈") && !strstr(line, "NaN")) {
        reader_leave_out(table->reader, "a line with a mode and no score");
        return 0;
    }
    TRY(read_parameters(table, &(StringList){words.items + first, mode - first}, &row.parameters,
                        error));
    return add_row(table, &row, error);
}

static bool matches_text(const char *line) {
    SCOPED_ARENA(scratch);
    StringList words = strstr(line, "Units") ? words_of(&scratch, line) : (StringList){0};
    return find_header(&words) < words.count;
}

static int read_text(RunReader *reader, Error *error) {
    return reader_each_line(reader, read_text_line, &(JmhTable){reader}, error);
}

const TimingFormat jmh_csv_format = {"jmh-csv", .matches_line = matches_csv, .read_text = read_csv};
const TimingFormat jmh_text_format = {"jmh-text", .matches_line = matches_text,
                                      .read_text = read_text};
