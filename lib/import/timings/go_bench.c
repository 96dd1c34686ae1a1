/* The output of `go test -bench`. A result is "BenchmarkName 1000 115.0 ns/op 8 B/op", among logs
 * and prose. When a benchmark prints, its numbers come on a later line than its name.
 * "key: value" lines apply to the results after them. With -json the same text comes in pieces,
 * as the "Output" of one object on each line. */
#include "base/quantity.h"
#include "import/timings/printed.h"
#include "import/timings/reader.h"

#include <math.h>
#include <string.h>

#define BLANKS " \t"
#define DIGITS "0123456789"

#define EVENT_MARK "\"Action\":"

/* Results that differ in one of these are never pooled. */
static const char *const settings_apart[] = {"pkg",  "commit", "branch", "toolchain",
                                             "goos", "goarch", "cpu"};

enum {
    GO_PACKAGE,
    GO_COMMIT,
    GO_SETTINGS = COUNT_OF(settings_apart),
    LONGEST_SETTING = 1024,
};

typedef struct {
    const char *values[GO_SETTINGS];
} GoSettings;

typedef struct {
    RunReader *reader;
    GoSettings settings;
    LIST(GoSettings) of_cases;
    bool after_setting;
    bool is_json;   /* else a line that only looks like an event is a benchmark's output */
    Buffer waiting; /* a name whose numbers have not come yet */
    Buffer output;  /* of -json, until its line ends */
} GoState;

typedef struct {
    const char *pairs; /* the text after the iterations */
    double ns;
    double megabytes_per_second;
} Result;

typedef struct {
    double value;
    const char *unit;
    size_t unit_length;
} Pair;

static void state_release(GoState *state) {
    buffer_release(&state->output);
    buffer_release(&state->waiting);
}

static size_t name_length(const char *line) {
    const char *rest = text_after(line, "Benchmark");
    return rest && !(*rest >= 'a' && *rest <= 'z') ? strcspn(line, BLANKS) : 0;
}

static bool has_unit(const Pair *pair, const char *unit) {
    return pair->unit_length == strlen(unit) && text_starts_with(pair->unit, unit);
}

static bool is_time(const Pair *pair) {
    return has_unit(pair, "ns/op") || has_unit(pair, "sec/op");
}

/* Reads "115.0 ns/op", and gives what follows it or NULL. */
static const char *parse_pair(const char *text, Pair *pair) {
    text += strspn(text, BLANKS);
    const char *end = text + strcspn(text, BLANKS);
    bool is_number = quantity_scan(text, &pair->value) == end;
    pair->value = is_number ? pair->value : (double)NAN;
    pair->unit = end + strspn(end, BLANKS);
    pair->unit_length = strcspn(pair->unit, BLANKS);
    if (pair->unit_length == 0) {
        return NULL;
    }
    /* A metric of the benchmark's own can be NaN or +Inf. */
    bool is_unbounded = text_starts_with(text, "NaN") || text_starts_with(text + 1, "Inf");
    return is_number || (is_unbounded && !is_time(pair)) ? pair->unit + pair->unit_length : NULL;
}

/* Reads "1000 115.0 ns/op ..." to the end of the line. */
static bool parse_result(const char *text, Result *result) {
    text += strspn(text, BLANKS);
    size_t digits = strspn(text, DIGITS);
    *result = (Result){text + digits, NAN, NAN};
    if (digits == 0 || strspn(result->pairs, BLANKS) == 0) {
        return false;
    }
    text = result->pairs;
    do {
        Pair pair = {0};
        text = parse_pair(text, &pair);
        if (text && is_time(&pair)) {
            result->ns = scaled(pair.value, has_unit(&pair, "sec/op") ? SECOND_NS : 1);
        } else if (text && has_unit(&pair, "MB/s")) {
            result->megabytes_per_second = pair.value;
        }
    } while (text && text[strspn(text, BLANKS)]);
    return text != NULL;
}

static bool is_event(const char *line) {
    const char *rest = *line == '{' ? after_blanks(line + 1) : "";
    return text_starts_with(rest, EVENT_MARK) ||
           (text_starts_with(rest, "\"Time\":") && strstr(rest, EVENT_MARK));
}

static bool matches(const char *line) {
    line = after_blanks(line);
    size_t length = name_length(line);
    Result result;
    return text_starts_with(line, "goarch: ") || is_event(line) ||
           (length > 0 && parse_result(line + length, &result) && !isnan(result.ns));
}

static int find_case(GoState *state, const char *name, Case **item, Error *error) {
    RunReader *reader = state->reader;
    size_t known = reader->run->cases.count;
    SCOPED_BUFFER(key);
    for (size_t i = 0; i < GO_SETTINGS; i++) {
        buffer_add_text(&key, state->settings.values[i] ? state->settings.values[i] : "");
        buffer_add_char(&key, '\t');
    }
    TRY(reader_keyed_case(reader, name, NULL, key.data, item, error));
    if (reader->run->cases.count > known) {
        LIST_ADD(reader->scratch, &state->of_cases, state->settings);
        char *bare = text_copy(reader->scratch, name);
        char *dash = strrchr(bare, '-'); /* before GOMAXPROCS */
        if (dash && dash[1] && !dash[1 + strspn(dash + 1, DIGITS)]) {
            *dash = '\0';
        }
        reader_parameters_from_name(reader, *item, bare, '=');
    }
    return 0;
}

/* The rate has two decimals, so 0.01 MB/s is anything from 0.005 to 0.015. */
static bool rate_gives_bytes(const Result *result) {
    return result->megabytes_per_second >= 1 || 0.005 * result->ns / 1000 < 0.5;
}

static int add_counters(RunReader *reader, Case *item, const Result *result, Error *error) {
    const char *pairs = result->pairs;
    SCOPED_BUFFER(name);
    Pair pair = {0};
    while ((pairs = parse_pair(pairs, &pair))) {
        if (!is_time(&pair) && !(has_unit(&pair, "MB/s") && rate_gives_bytes(result))) {
            buffer_truncate(&name, 0);
            buffer_add(&name, pair.unit, pair.unit_length);
            Counter counter = {name.data, NULL, LIST_LAST(&item->samples)->round, pair.value};
            TRY(reader_add_counter(reader, item, counter, error));
        }
    }
    return 0;
}

static int add_result(GoState *state, const Result *result, Error *error) {
    Case *item = NULL;
    TRY(find_case(state, state->waiting.data, &item, error));
    buffer_truncate(&state->waiting, 0);
    if (isnan(result->ns)) {
        item->skipped = "it reports no ns/op";
        return 0;
    }
    TRY(reader_add_time(state->reader, item, result->ns, error));
    if (isnan(item->work) && rate_gives_bytes(result)) {
        item->work = round(result->megabytes_per_second * result->ns / 1000);
    }
    return add_counters(state->reader, item, result, error);
}

/* Output with no line end runs into the numbers, which start one tab before the time. */
static bool parse_result_after_output(const char *text, Result *result) {
    const char *at = strstr(text, " ns/op");
    at = at ? memrchr(text, '\t', (size_t)(at - text)) : NULL;
    while (at && at > text && strchr(DIGITS, at[-1])) {
        at--;
    }
    return at && parse_result(at, result) && !isnan(result->ns);
}

static int read_result_line(GoState *state, const char *line, Error *error) {
    RunReader *reader = state->reader;
    size_t length = name_length(line);
    if (length > 0) {
        buffer_truncate(&state->waiting, 0);
        buffer_add(&state->waiting, line, length);
    }
    Result result;
    bool whole = parse_result(line + length, &result) && (length > 0 || !isnan(result.ns));
    bool is_unended = length > 0 && source_line_is_unended(reader->source);
    if (is_unended && !(whole && result.ns >= 0) && strpbrk(line + length, DIGITS)) {
        return READER_FAIL(reader, error, "the result is cut short");
    }
    if (state->waiting.length > 0 && (whole || parse_result_after_output(line + length, &result))) {
        return add_result(state, &result, error);
    }
    if (strstr(line, " ns/op") && (length > 0 || whole)) {
        return READER_FAIL(reader, error, "cannot read '%.80s' as a name, iterations and a time",
                           line);
    }
    return 0;
}

static int read_verdict(GoState *state, const char *name, const char *verdict, Error *error) {
    Case *item = NULL;
    buffer_truncate(&state->waiting, 0);
    buffer_add(&state->waiting, name, name_length(name));
    if (state->waiting.length > 0) {
        TRY(find_case(state, state->waiting.data, &item, error));
        item->skipped = verdict;
    }
    buffer_truncate(&state->waiting, 0);
    return item && text_equal(verdict, "failed") ? reader_add_failure(state->reader, item, error)
                                                 : 0;
}

static void change_setting(GoState *state, size_t setting, const char *value) {
    const char **now = &state->settings.values[setting];
    if (!*now || strncmp(*now, value, LONGEST_SETTING) != 0) {
        *now = text_copy_part(state->reader->scratch, value, strnlen(value, LONGEST_SETTING));
    }
}

static void read_setting(GoState *state, const char *line) {
    RunReader *reader = state->reader;
    const char *cpu = text_after(line, "cpu: ");
    if (cpu && !reader->run->machine.cpu) {
        reader->run->machine.cpu = text_trim(reader->arena, cpu);
    }
    reader_note_commit(reader, text_after(line, "commit: "));
    reader_note_date(reader, text_after(line, "date: "));
    /* Go names the processor right after the package; elsewhere it is a benchmark's own output. */
    bool may_be_setting = !cpu || state->after_setting;
    state->after_setting = false;
    for (size_t i = 0; i < GO_SETTINGS && may_be_setting; i++) {
        const char *rest = text_after(line, settings_apart[i]);
        if (rest && text_starts_with(rest, ": ")) {
            change_setting(state, i, after_blanks(rest + 1));
            state->after_setting = true;
        }
    }
}

static int read_text(GoState *state, const char *line, Error *error) {
    const char *failed = strstr(line, "--- FAIL: ");
    const char *skipped = strstr(line, "--- SKIP: ");
    if (failed || skipped) {
        return read_verdict(state, strchr(failed ? failed : skipped, ':') + 2,
                            failed ? "failed" : "skipped", error);
    }
    read_setting(state, line);
    return read_result_line(state, line, error);
}

static int end_output_line(GoState *state, Error *error) {
    if (state->output.length > 0) {
        strip_colours(state->output.data);
        TRY(read_text(state, trim_blanks(state->output.data), error));
    }
    buffer_truncate(&state->output, 0);
    return 0;
}

static int read_line(void *context, char *line, Error *error) {
    GoState *state = context;
    if (!is_event(line)) {
        return read_text(state, line, error);
    }
    SCOPED_ARENA(scratch);
    const Json *event = NULL;
    if (json_parse_result(&scratch, state->reader->source, line, &event, error) < 0) {
        return state->is_json ? -1 : read_text(state, line, error);
    }
    state->is_json = true;
    const char *output = json_get_string(event, "Output");
    const char *package = json_get_string(event, "Package");
    if (output && package && !text_equal(package, state->settings.values[GO_PACKAGE])) {
        TRY(end_output_line(state, error));
        change_setting(state, GO_PACKAGE, package);
    }
    while (output && *output) {
        size_t length = strcspn(output, "\n");
        buffer_add(&state->output, output, length);
        output += length;
        if (*output == '\n') {
            output++;
            TRY(end_output_line(state, error));
        }
    }
    return 0;
}

/* A case is qualified by its package, and by whichever other settings differ within the file. */
static void qualify_cases(const GoState *state) {
    RunReader *reader = state->reader;
    bool differs[GO_SETTINGS] = {0};
    for (size_t i = 1; i < GO_SETTINGS; i++) {
        EACH (of_case, &state->of_cases) {
            differs[i] |= !text_equal(of_case->values[i], state->of_cases.items[0].values[i]);
        }
        if (differs[i]) {
            warnings_add(reader->arena, &reader->run->warnings, "import-assumed",
                         "%s: results under different '%s:' lines were kept apart; to compare "
                         "them, give each a file of its own",
                         source_name(reader->source), settings_apart[i]);
        }
    }
    reader->run->code.commit = differs[GO_COMMIT] ? NULL : reader->run->code.commit;
    for (size_t index = 0; index < state->of_cases.count; index++) {
        SCOPED_ARENA(scratch);
        StringList words = {0};
        for (size_t i = 0; i < GO_SETTINGS; i++) {
            const char *value = state->of_cases.items[index].values[i];
            if (!text_is_empty(value) && (i == GO_PACKAGE || differs[i])) {
                LIST_ADD(&scratch, &words, value);
            }
        }
        reader->run->cases.items[index].qualifier =
            words.count > 0 ? strings_join(reader->arena, &words, " ") : NULL;
    }
}

static int read_file(RunReader *reader, Error *error) {
    CLEANUP(state_release) GoState state = {reader};
    TRY(reader_each_line(reader, read_line, &state, error));
    if (state.output.length > 0) {
        reader_leave_out(reader, "output that is cut short");
    }
    qualify_cases(&state);
    return 0;
}

const TimingFormat go_bench_format = {"go", .matches_line = matches, .read_text = read_file};
