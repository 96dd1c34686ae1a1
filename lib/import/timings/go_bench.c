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
    Reader *reader;
    Buffer package;
    Buffer waiting; /* a name whose numbers have not come yet */
} GoState;

typedef struct {
    size_t pairs;
    double ns;
    double megabytes_per_second;
} Result;

static void state_release(GoState *state) {
    buffer_release(&state->package);
    buffer_release(&state->waiting);
}

static size_t name_length(const char *line) {
    const char *rest = text_after(line, "Benchmark");
    return rest && !(*rest >= 'a' && *rest <= 'z') ? strcspn(line, BLANKS) : 0;
}

static bool is_word(const char *text, size_t length, const char *word) {
    return length == strlen(word) && text_starts_with(text, word);
}

/* Reads "1000 115.0 ns/op ..." to the end of the line. */
static bool parse_result(const char *text, Result *result) {
    *result = (Result){0, NAN, NAN};
    text += strspn(text, BLANKS);
    size_t digits = strspn(text, DIGITS);
    if (digits == 0 || strspn(text + digits, BLANKS) == 0) {
        return false;
    }
    for (text += digits; *(text += strspn(text, BLANKS)); result->pairs++) {
        double value = NAN;
        const char *end = text + strcspn(text, BLANKS);
        bool is_number = quantity_scan(text, &value) == end;
        const char *unit = end + strspn(end, BLANKS);
        size_t length = strcspn(unit, BLANKS);
        bool in_seconds = is_word(unit, length, "sec/op");
        bool is_time = in_seconds || is_word(unit, length, "ns/op");
        /* A metric of the benchmark's own can be NaN or +Inf. */
        bool is_unbounded = text_starts_with(text, "NaN") || text_starts_with(text + 1, "Inf");
        if (length == 0 || (!is_number && (is_time || !is_unbounded))) {
            return false;
        }
        if (is_time) {
            result->ns = scaled(value, in_seconds ? SECOND_NS : 1);
        } else if (is_number && is_word(unit, length, "MB/s")) {
            result->megabytes_per_second = value;
        }
        text = unit + length;
    }
    return result->pairs > 0;
}

static bool matches(const char *line) {
    line = after_blanks(line);
    size_t length = name_length(line);
    Result result;
    return text_starts_with(line, "goarch: ") ||
           (length > 0 && parse_result(line + length, &result) && !isnan(result.ns));
}

static int find_case(GoState *state, const char *name, Case **item, Error *error) {
    Reader *reader = state->reader;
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
    return 0;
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
    Reader *reader = state->reader;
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
    Reader *reader = state->reader;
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

static int read_file(Reader *reader, Error *error) {
    CLEANUP(state_release) GoState state = {reader};
    return reader_each_line(reader, read_line, &state, error);
}

const TimingFormat go_bench_format = {"go", .matches_line = matches, .read_text = read_file};
