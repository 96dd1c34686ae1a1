/* Google Benchmark's console output and CSV. Only a suffix such as "_mean" marks an aggregate, and
 * real names can end that way too, so all rows are gathered before any is judged. */
#include "base/quantity.h"
#include "import/timings/google_benchmark.h"
#include "import/timings/tool_table.h"

#include <math.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *name;
    size_t line;
    size_t report;
    const char *failure;
    bool is_skipped;
    double iterations; /* of an aggregate, the repetitions */
    double ns;         /* NaN for a ratio or a coefficient */
    double tick_ns;
    LIST(Counter) counters;
} GoogleRow;

/* The latest benchmark of one name. Its aggregates come last, so a sample after them is another's.
 */
typedef struct {
    size_t report;
    size_t instance;
    size_t samples;
    bool has_aggregates;
} Namesake;

typedef struct {
    RunReader *reader;
    StringList columns; /* the counters, where the console has a column for each */
    LIST(GoogleRow) rows;
    Map row_indexes;
    LIST(Namesake) namesakes;
    Map namesake_indexes;
} GoogleRows;

static int add_row(GoogleRows *all, const char *name, GoogleRow **row, Error *error) {
    RunReader *reader = all->reader;
    TRY(reader_check_room(reader, (double)all->rows.count + 1, error));
    map_put(reader->scratch, &all->row_indexes, name, all->rows.count);
    LIST_ADD(reader->scratch, &all->rows,
             (GoogleRow){text_copy(reader->scratch, name), reader_line(reader), reader->reports,
                         .iterations = NAN, .ns = NAN, .tick_ns = NAN});
    *row = LIST_LAST(&all->rows);
    return 0;
}

static void add_counter(GoogleRows *all, GoogleRow *row, const char *name, const char *unit,
                        double value) {
    Arena *scratch = all->reader->scratch;
    LIST_ADD(scratch, &row->counters, (Counter){text_copy(scratch, name), unit, .value = value});
}

static const GoogleRow *find_row(const GoogleRows *all, const char *name, const char *suffix) {
    SCOPED_ARENA(scratch);
    size_t index = 0;
    return map_find(&all->row_indexes, text_printf(&scratch, "%s%s", name, suffix), &index)
               ? &all->rows.items[index]
               : NULL;
}

/* Whether the row sums up the benchmark `base`. Users can add aggregates of their own. */
static bool is_aggregate(const GoogleRows *all, const GoogleRow *row, const char *base) {
    static const char *const usual[] = {"_mean", "_median", "_stddev", "_cv", NULL};
    const GoogleRow *mean = find_row(all, base, "_mean");
    const GoogleRow *stddev = find_row(all, base, "_stddev");
    bool has_pair = mean && stddev && mean->iterations == stddev->iterations;
    if (text_is_one_of(row->name + strlen(base), usual)) {
        return has_pair || find_row(all, base, "");
    }
    return has_pair && row->iterations == mean->iterations && !find_row(all, row->name, "_mean");
}

static int find_case(GoogleRows *all, const GoogleRow *row, const char *name, bool sums_up,
                     Case **item, Error *error) {
    RunReader *reader = all->reader;
    size_t index = all->namesakes.count;
    if (!map_find(&all->namesake_indexes, name, &index)) {
        map_put(reader->scratch, &all->namesake_indexes, name, index);
        LIST_ADD(reader->scratch, &all->namesakes, (Namesake){row->report});
    }
    Namesake *latest = &all->namesakes.items[index];
    if (latest->report != row->report) {
        *latest = (Namesake){row->report};
    } else if (latest->has_aggregates && !sums_up) {
        *latest = (Namesake){row->report, latest->instance + 1};
    }
    latest->has_aggregates |= sums_up;
    latest->samples += !sums_up && !row->failure;
    SCOPED_ARENA(scratch);
    return google_case(reader, name, text_printf(&scratch, "%zu", latest->instance), item, error);
}

static int store_row(GoogleRows *all, const GoogleRow *row, Error *error) {
    SCOPED_ARENA(scratch);
    RunReader *reader = all->reader;
    reader->line = row->line;
    const char *mark = strrchr(row->name, '_');
    const char *base =
        mark ? text_copy_part(&scratch, row->name, (size_t)(mark - row->name)) : NULL;
    bool sums_up = base && !row->failure && is_aggregate(all, row, base);
    Case *item = NULL;
    TRY(find_case(all, row, sums_up ? base : row->name, sums_up, &item, error));
    if (row->failure) {
        item->skipped = text_copy(reader->arena, row->failure);
        return row->is_skipped ? 0 : reader_add_failure(reader, item, error);
    }
    int32_t round = WHOLE_CASE;
    if (sums_up) {
        Reported *reported = reader_summary(reader, item);
        double *field = google_aggregate(reported, mark + 1);
        if (field) {
            *field = row->ns;
            reported->n = row->iterations;
        }
        if (item->samples.count > 0 || field != &reported->mean) {
            return 0;
        }
    } else {
        TRY(reader_add_time(reader, item, row->ns, error));
        item->tick_ns = fmax(item->tick_ns, row->tick_ns);
        round = LIST_LAST(&item->samples)->round;
    }
    EACH (counter, &row->counters) {
        counter->round = round;
        TRY(reader_add_counter(reader, item, *counter, error));
    }
    return 0;
}

static int store_rows(GoogleRows *all, Error *error) {
    RunReader *reader = all->reader;
    EACH (row, &all->rows) {
        TRY(store_row(all, row, error));
    }
    bool is_doubtful = false;
    EACH (latest, &all->namesakes) {
        is_doubtful |= latest->instance > 0 || (latest->samples > 1 && !latest->has_aggregates);
    }
    if (is_doubtful) {
        warnings_add(reader->arena, &reader->run->warnings, "import-assumed",
                     "%s: rows of one name were taken as one benchmark up to its aggregates; its "
                     "JSON tells benchmarks apart for certain",
                     source_name(reader->source));
    }
    return google_finish(reader, error);
}

/* The fit of a complexity, which follows from the other rows. */
static bool is_fit(const char *name) {
    return text_ends_with(name, "_BigO") || text_ends_with(name, "_RMS");
}

static bool is_counter(const ToolTable *table, size_t column) {
    static const char *const others[] = {"name", "iterations", "real_time", "cpu_time", "label"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (column == tool_column(table, others[i])) {
            return false;
        }
    }
    return true;
}

static int read_csv_row(ToolTable *table, Error *error) {
    GoogleRows *all = table->context;
    const char *name = tool_text(table, "name");
    const char *message = tool_text(table, "error_message");
    GoogleRow *row = NULL;
    if (is_fit(name) && !*tool_text(table, "iterations")) {
        return 0;
    }
    TRY(add_row(all, name, &row, error));
    if (strcasecmp(tool_text(table, "error_occurred"), "true") == 0 || *message) {
        row->failure = *message ? text_copy(all->reader->scratch, message) : "failed";
        row->is_skipped = strcasecmp(tool_text(table, "error_occurred"), "false") == 0;
        return 0;
    }
    TRY(tool_number(table, tool_column(table, "iterations"), &row->iterations, error));
    if (text_ends_with(name, "_cv") && !*tool_text(table, "time_unit")) {
        return 0;
    }
    size_t real = tool_column(table, "real_time");
    size_t cpu = tool_column(table, "cpu_time");
    double value = 0;
    double unit_ns = 0;
    TRY(tool_unit(table, "time_unit", &unit_ns, error));
    TRY(tool_time(table, real, tool_cell(table, real), unit_ns, &row->ns, error));
    TRY(tool_time(table, cpu, tool_cell(table, cpu), unit_ns, &value, error));
    add_counter(all, row, "cpu_time", UNIT_NS, value);
    for (size_t i = 0; i < table->row.count; i++) {
        const char *heading = table->headings.items[i];
        Printed figure;
        if (*heading && is_counter(table, i) && cell_is_figure(table->row.cells[i], &figure)) {
            TRY(tool_number(table, i, &value, error));
            add_counter(all, row, heading, NULL, value);
        }
    }
    return 0;
}

static const ToolLayout csv_layout = {
    (const char *const[]){"iterations", "name", "real_time", "cpu_time", "time_unit", NULL},
    .read_row = read_csv_row};

static bool matches_csv(const char *line) {
    return tool_table_matches(&csv_layout, line);
}

static int read_csv(RunReader *reader, Error *error) {
    GoogleRows all = {reader};
    TRY(tool_table_read(reader, &csv_layout, &all, error));
    return store_rows(&all, error);
}

/* "1.5k", "54.3Mi/s", "12ns". Old versions leave out the i of a rate in bytes. NaN if it is none.
 */
static double counter_value(const char *name, const char *text) {
    static const char large[] = "kMGTPEZY";
    static const char small[] = "munpfazy";
    double value = 0;
    const char *rest = quantity_scan(text, &value);
    if (!rest) {
        return NAN;
    }
    const char *prefix = *rest ? strchr(large, *rest == 'K' ? 'k' : *rest) : NULL;
    if (prefix) {
        bool is_binary = rest[1] == 'i' || text_equal(name, "bytes_per_second");
        value *= pow(is_binary ? 1024 : 1000, (double)(prefix - large + 1));
        rest += 1 + (rest[1] == 'i');
    } else if (*rest && (prefix = strchr(small, *rest))) {
        value /= pow(1000, (double)(prefix - small + 1));
        rest++;
    }
    return !*rest || text_equal(rest, "/s") || text_equal(rest, "s") ? value : (double)NAN;
}

/* What follows the iterations: counters, and then a label. */
static void read_counters(GoogleRows *all, GoogleRow *row, const StringList *words, size_t first) {
    SCOPED_ARENA(scratch);
    for (size_t i = first; i < words->count; i++) {
        const char *text = words->items[i];
        const char *equals = strchr(text, '=');
        const char *name = i - first < all->columns.count ? all->columns.items[i - first] : NULL;
        if (equals) {
            name = text_copy_part(&scratch, text, (size_t)(equals - text));
            text = equals + 1;
        }
        double value = name ? counter_value(name, text) : (double)NAN;
        if (!isnan(value)) {
            add_counter(all, row, name, NULL, value);
        } else if (!name || !text_ends_with(text, "%")) {
            reader_leave_out(all->reader, "a benchmark's label");
            return;
        }
    }
}

static bool is_header(const StringList *words) {
    return words_start_with(words, 0, "Benchmark Time CPU Iterations");
}

static int read_failure(GoogleRows *all, char *line, char *mark, Error *error) {
    char *message = strchr(mark, '\'') + 1;
    message[strlen(message) - text_ends_with(message, "'")] = '\0';
    bool is_skipped = mark[1] == 'S';
    *mark = '\0';
    GoogleRow *row = NULL;
    TRY(add_row(all, trim_blanks(line), &row, error));
    row->failure = *message ? text_copy(all->reader->scratch, message) : "failed";
    row->is_skipped = is_skipped;
    return 0;
}

static int read_console_line(void *context, char *line, Error *error) {
    GoogleRows *all = context;
    RunReader *reader = all->reader;
    SCOPED_ARENA(scratch);
    StringList words = words_of(&scratch, line);
    if (is_header(&words)) {
        reader->reports++;
        all->columns.count = 0;
        for (size_t i = 4; i < words.count && !text_equal(words.items[i], "UserCounters..."); i++) {
            LIST_ADD(reader->scratch, &all->columns, text_copy(reader->scratch, words.items[i]));
        }
        return 0;
    }
    char *mark = strstr(line, " ERROR OCCURRED: '");
    mark = mark ? mark : strstr(line, " SKIPPED: '");
    if (mark) {
        return read_failure(all, line, mark, error);
    }
    reader_note_date(reader, line);
    for (size_t at = 1; at + 1 < words.count; at++) {
        Printed real;
        Printed cpu;
        if (!word_pair_time(&words, at, &real)) {
            continue;
        }
        double iterations = word_count(&words, at + 4);
        if (!word_pair_time(&words, at + 2, &cpu) || isnan(iterations)) {
            reader_leave_out(reader, "a line with a time that is no whole result");
            return 0;
        }
        GoogleRow *row = NULL;
        TRY(add_row(all, words_before(&scratch, &words, at), &row, error));
        row->iterations = iterations;
        row->ns = real.value;
        row->tick_ns = real.step;
        add_counter(all, row, "cpu_time", UNIT_NS, cpu.value);
        read_counters(all, row, &words, at + 5);
        return 0;
    }
    if (words.count > 0 && reader->reports > 0 && source_line_is_unended(reader->source) &&
        !strchr(line, '%')) {
        reader_leave_out(reader, "a last line that may be cut short");
    }
    return 0;
}

static bool matches_console(const char *line) {
    SCOPED_ARENA(scratch);
    StringList words = strstr(line, "Iterations") ? words_of(&scratch, line) : (StringList){0};
    return is_header(&words);
}

static int read_console(RunReader *reader, Error *error) {
    GoogleRows all = {reader};
    TRY(reader_each_line(reader, read_console_line, &all, error));
    return store_rows(&all, error);
}

const TimingFormat google_csv_format = {"google-benchmark-csv", .matches_line = matches_csv,
                                        .read_text = read_csv};
const TimingFormat google_console_format = {
    "google-benchmark-text", .matches_line = matches_console, .read_text = read_console};
