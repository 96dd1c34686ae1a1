/* The output of `go test -bench`. A result is "BenchmarkName 1000 115.0 ns/op 8 B/op", among logs
 * and prose. When a benchmark prints, its numbers come on a later line than its name. */
#include "base/quantity.h"
#include "import/timings/printed.h"
#include "import/timings/reader.h"

#include <math.h>
#include <string.h>

#define BLANKS " \t"
#define DIGITS "0123456789"

typedef struct {
    RunReader *reader;
    Buffer package;
    Buffer waiting; /* a name whose numbers have not come yet */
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
    buffer_release(&state->package);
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

static bool matches(const char *line) {
    line = after_blanks(line);
    size_t length = name_length(line);
    Result result;
    return text_starts_with(line, "goarch: ") ||
           (length > 0 && parse_result(line + length, &result) && !isnan(result.ns));
}

static int find_case(GoState *state, const char *name, Case **item, Error *error) {
    RunReader *reader = state->reader;
    size_t known = reader->run->cases.count;
    TRY(reader_case(reader, name, state->package.data, item, error));
    if (reader->run->cases.count > known) {
        char *bare = text_copy(reader->scratch, name);
        char *dash = strrchr(bare, '-'); /* before GOMAXPROCS */
        if (dash && dash[1] && !dash[1 + strspn(dash + 1, DIGITS)]) {
            *dash = '\0';
        }
        reader_parameters_from_name(reader, *item, bare, '=');
    }
    return 0;
}

static int add_counters(RunReader *reader, Case *item, const char *pairs, Error *error) {
    SCOPED_BUFFER(name);
    Pair pair = {0};
    while ((pairs = parse_pair(pairs, &pair))) {
        if (!is_time(&pair) && !has_unit(&pair, "MB/s")) {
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
    if (isnan(item->work)) {
        item->work = round(result->megabytes_per_second * result->ns / 1000);
    }
    return add_counters(state->reader, item, result->pairs, error);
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
    return 0;
}

static int read_line(void *context, char *line, Error *error) {
    GoState *state = context;
    RunReader *reader = state->reader;
    const char *package = text_after(line, "pkg: ");
    const char *cpu = text_after(line, "cpu: ");
    const char *failed = strstr(line, "--- FAIL: ");
    const char *skipped = strstr(line, "--- SKIP: ");
    if (failed || skipped) {
        return read_verdict(state, strchr(failed ? failed : skipped, ':') + 2,
                            failed ? "failed" : "skipped", error);
    }
    if (package) {
        buffer_truncate(&state->package, 0);
        buffer_add(&state->package, package, strnlen(package, 1024));
    } else if (cpu && !reader->run->machine.cpu) {
        reader->run->machine.cpu = text_trim(reader->arena, cpu);
    }
    reader_note_commit(reader, text_after(line, "commit: "));
    reader_note_date(reader, text_after(line, "date: "));
    return read_result_line(state, line, error);
}

static int read_file(RunReader *reader, Error *error) {
    CLEANUP(state_release) GoState state = {reader};
    return reader_each_line(reader, read_line, &state, error);
}

const TimingFormat go_bench_format = {"go", .matches_line = matches, .read_text = read_file};
