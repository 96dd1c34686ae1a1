/* The output of `perf stat`, once or appended many times.
 * - The text form ends each report with "seconds time elapsed". With -r that is a mean, and --table
 *   adds a rounded row for each execution.
 * - -x and -j print a line for each counter, and have the time only as the duration_time event. */
#include "base/clock.h"
#include "base/quantity.h"
#include "import/timings/printed.h"
#include "import/timings/reader.h"

#include <math.h>
#include <string.h>
#include <time.h>

#define TITLE "Performance counter stats for "
#define JSON_MARK "\"counter-value\""
#define SEPARATORS ",;\t|"

typedef struct {
    const Metric *metric;
    double value;
} Count;

typedef struct {
    RunReader *reader;
    Buffer command;
    Reading reading;
    LIST(Count) waiting; /* until their report ends */
    double repeats;      /* NaN without -r, and 0 when the count is not printed */
    bool in_counters;    /* between the title and the elapsed time */
    size_t report_line;  /* where the report started; 0 between reports */
    bool in_table;
    bool has_table;
    Buffer first_event; /* of -x and -j, whose next report starts when it comes again */
} PerfState;

static const struct {
    const char *name;
    BuiltIn metric;
} events[] = {
    {"duration_time", METRIC_WALL},        {"user_time", METRIC_USER},
    {"system_time", METRIC_SYSTEM},        {"minor-faults", METRIC_MINOR_FAULTS},
    {"major-faults", METRIC_MAJOR_FAULTS}, {"cycles", METRIC_CYCLES},
    {"cpu-cycles", METRIC_CYCLES},         {"instructions", METRIC_INSTRUCTIONS},
};

static void state_release(PerfState *state) {
    buffer_release(&state->command);
    buffer_release(&state->first_event);
}

/* The separator of a line such as "4735810,ns,duration_time,4735810,100.00,,", or 0. */
static char separator_of(const char *line) {
    const char *at =
        line + (*line == '<' ? strcspn(line, SEPARATORS) : strspn(line, "0123456789."));
    if (at == line || !*at || !strchr(SEPARATORS, *at)) {
        return 0;
    }
    const char *unit_end = strchr(at + 1, *at);
    return (char)(unit_end && strchr(unit_end + 1, *at) ? *at : '\0');
}

/* With -I, the text has this heading, and a separated line starts with nine decimals of a second.
 */
static bool is_interval(const char *line) {
    const char *point = line + strspn(line, "0123456789");
    if (*point == '.' && strspn(point + 1, "0123456789") == 9 && separator_of(line)) {
        return true;
    }
    return *line == '#' && text_starts_with(after_blanks(line + 1), "time ") &&
           strstr(line, " counts unit events");
}

static bool matches(const char *line) {
    line = after_blanks(line);
    return (*line == '#' && is_interval(line)) || text_starts_with(line, TITLE) ||
           (*line == '{' && strstr(line, JSON_MARK)) ||
           (separator_of(line) && (strstr(line, "duration_time") || strstr(line, "task-clock")));
}

/* METRIC_COUNT when a sample has no place for the event. */
static BuiltIn metric_of(const char *event) {
    size_t length = strcspn(event, ":");
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        if (length == strlen(events[i].name) && text_starts_with(event, events[i].name) &&
            !text_starts_with(event + length, ":k")) {
            return events[i].metric;
        }
    }
    return METRIC_COUNT;
}

static int note_counter(PerfState *state, Counter counter, Error *error) {
    BuiltIn metric = metric_of(counter.name);
    if (metric == METRIC_WALL || (metric != METRIC_COUNT && isnan(state->repeats))) {
        state->reading.metrics[metric] = counter.value;
        return 0;
    }
    const Metric *accepted = NULL;
    TRY(reader_accept_counter(state->reader, &counter, &accepted, error));
    if (accepted) {
        LIST_ADD(state->reader->scratch, &state->waiting, (Count){accepted, counter.value});
    }
    return 0;
}

static int store_report(PerfState *state, Error *error) {
    RunReader *reader = state->reader;
    const char *command = buffer_text(&state->command);
    Case *item = NULL;
    int32_t round = WHOLE_CASE;
    if (isnan(state->repeats)) {
        TRY(reader_case(reader, command, NULL, &item, error));
        TRY(reader_add_reading(reader, item, &state->reading, error));
        round = LIST_LAST(&item->samples)->round;
    } else if (state->has_table) {
        TRY(reader_case(reader, command, NULL, &item, error));
    } else {
        Reported reported = reported_nothing();
        reported.n = state->repeats;
        reported.mean = state->reading.metrics[METRIC_WALL];
        TRY(reader_new_case(reader, command, NULL, &item, error));
        TRY(reader_summarise(reader, item, reported, error));
    }
    EACH (count, &state->waiting) {
        series_add(reader->arena, case_series_for(reader->arena, item, count->metric), round,
                   count->value);
    }
    return 0;
}

static int finish_report(PerfState *state, Error *error) {
    if (!isnan(state->reading.metrics[METRIC_WALL])) {
        TRY(store_report(state, error));
    } else if (state->report_line > 0) {
        state->reader->line = state->report_line;
        reader_leave_out(state->reader, "a report with no elapsed time");
        state->reader->line = 0;
    }
    state->report_line = 0;
    state->reading = reading_of_time(0, NAN);
    state->waiting.count = 0;
    state->repeats = NAN;
    state->in_table = state->has_table = false;
    return 0;
}

/* `count` is the value's text, which may be "<not supported>". */
static int read_counter(PerfState *state, Counter counter, const char *count, bool is_mean,
                        Error *error) {
    if (state->first_event.length == 0) {
        buffer_add_text(&state->first_event, counter.name);
    } else if (text_equal(counter.name, state->first_event.data)) {
        TRY(finish_report(state, error));
    }
    state->report_line = state->report_line ? state->report_line : reader_line(state->reader);
    state->repeats = is_mean ? 0 : state->repeats;
    return quantity_scan(count, &counter.value) ? note_counter(state, counter, error) : 0;
}

static int refuse_intervals(const RunReader *reader, Error *error) {
    return READER_FAIL(reader, error, "counts by interval (-I) are not a command's time");
}

static int read_json_line(PerfState *state, const char *line, Error *error) {
    SCOPED_ARENA(arena);
    const Json *row = NULL;
    TRY(json_parse_result(&arena, state->reader->source, line, &row, error));
    if (json_get(row, "interval")) {
        return refuse_intervals(state->reader, error);
    }
    Counter counter = {json_get_string(row, "event"), json_get_string(row, "unit")};
    const char *count = json_as_text(&arena, json_get(row, "counter-value"));
    return counter.name && count
               ? read_counter(state, counter, count, json_get(row, "variance"), error)
               : 0;
}

static int read_separated_line(PerfState *state, char *line, char separator, Error *error) {
    char *unit = strchr(line, separator) + 1;
    char *event = strchr(unit, separator);
    *event++ = '\0';
    char *next = strchr(event, separator);
    *next++ = '\0';
    bool has_variance = memchr(next, '%', (size_t)(strchrnul(next, separator) - next));
    return read_counter(state, (Counter){trim_blanks(event), trim_blanks(unit)}, line, has_variance,
                        error);
}

static int read_title(PerfState *state, const char *subject, Error *error) {
    TRY(finish_report(state, error));
    const char *close = *subject == '\'' ? strrchr(subject + 1, '\'') : NULL;
    state->in_counters = true;
    state->report_line = reader_line(state->reader);
    buffer_truncate(&state->command, 0);
    if (close) {
        buffer_add(&state->command, subject + 1, (size_t)(close - subject - 1));
    }
    const char *runs = strrchr(close ? close : subject, '(');
    if (runs && strstr(runs, " runs)")) {
        quantity_scan(runs + 1, &state->repeats);
    }
    return 0;
}

static int read_table_row(PerfState *state, const Printed *seconds, Error *error) {
    Case *item = NULL;
    TRY(reader_case(state->reader, buffer_text(&state->command), NULL, &item, error));
    item->tick_ns = fmax(item->tick_ns, scaled(seconds->step, SECOND_NS));
    state->has_table = true;
    return reader_add_time(state->reader, item, scaled(seconds->value, SECOND_NS), error);
}

/* `words` is "page-faults" or "msec task-clock", and then perhaps a remark. */
static int read_text_counter(PerfState *state, const Printed *number, const char *words,
                             Error *error) {
    SCOPED_ARENA(arena);
    char *first = trim_blanks(text_copy_part(&arena, words, strcspn(words, "#(")));
    char *gap = strpbrk(first, " \t");
    /* perf prints two decimals or none, so in "1,234" and "1.234" the mark groups thousands. */
    Counter counter = {first,
                       .value = number->doubtful ? round(number->value * 1000) : number->value};
    if (gap) {
        *gap = '\0';
        counter.unit = first;
        counter.name = after_blanks(gap + 1);
    }
    return note_counter(state, counter, error);
}

static int read_text_line(PerfState *state, const char *line, Error *error) {
    Printed number;
    const char *rest = printed_number(line, EITHER_MARK, &number);
    bool is_elapsed = strstr(line, " seconds time elapsed");
    if (!rest || rest == after_blanks(rest)) {
        return is_elapsed
                   ? READER_FAIL(state->reader, error, "'%.60s' is not an elapsed time", line)
                   : 0;
    }
    rest = after_blanks(rest);
    double *metrics = state->reading.metrics;
    if (is_elapsed) {
        metrics[METRIC_WALL] = scaled(number.value, SECOND_NS);
        state->in_table = state->in_counters = false;
    } else if (state->in_table && *rest == '(') {
        return read_table_row(state, &number, error);
    } else if (text_starts_with(rest, "seconds user")) {
        metrics[METRIC_USER] = scaled(number.value, SECOND_NS);
    } else if (text_starts_with(rest, "seconds sys")) {
        metrics[METRIC_SYSTEM] = scaled(number.value, SECOND_NS);
    } else if (state->in_counters) {
        return read_text_counter(state, &number, rest, error);
    }
    return 0;
}

static void read_start(RunReader *reader, const char *text) {
    struct tm fields = {0};
    if (text && !reader->run->started_at && strptime(text, "%a %b %d %H:%M:%S %Y", &fields)) {
        reader->run->started_at = timestamp_from_seconds(reader->arena, (double)timegm(&fields));
    }
}

static int read_line(void *context, char *line, Error *error) {
    PerfState *state = context;
    read_start(state->reader, text_after(line, "# started on "));
    state->in_table |= text_starts_with(line, "# Table of individual measurements");
    if (is_interval(line)) {
        return refuse_intervals(state->reader, error);
    }
    if (text_starts_with(line, TITLE)) {
        return read_title(state, line + strlen(TITLE), error);
    }
    if (*line == '{' && strstr(line, JSON_MARK)) {
        return read_json_line(state, line, error);
    }
    /* In the text form, "1,234,567,890 cycles" is one number. */
    char separator = separator_of(line);
    return separator && state->command.length == 0
               ? read_separated_line(state, line, separator, error)
               : read_text_line(state, line, error);
}

static int read_file(RunReader *reader, Error *error) {
    CLEANUP(state_release)
    PerfState state = {reader, .reading = reading_of_time(0, NAN), .repeats = NAN};
    TRY(reader_each_line(reader, read_line, &state, error));
    TRY(finish_report(&state, error));
    if (reader->run->cases.count == 0) {
        error_set_at(error, source_name(reader->source), 0, "perf stat gave no elapsed time");
        return FAIL_HINT(error, "with -x or -j, add -e duration_time");
    }
    return 0;
}

const TimingFormat perf_stat_format = {"perf-stat", .matches_line = matches,
                                       .read_text = read_file};
