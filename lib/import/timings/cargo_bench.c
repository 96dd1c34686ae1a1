/* The output of `cargo bench`, which has summaries and no samples:
 *   libtest    test NAME ... bench:  18,149 ns/iter (+/- 755)         a median
 *   criterion  NAME  time:   [3.4623 µs 3.4632 µs 3.4641 µs]          an estimate and its interval
 * criterion puts a long name on the line before. */
#include "import/timings/printed.h"
#include "import/timings/reader.h"

#include <string.h>

#define BENCH_MARK " ... bench:"

static bool is_libtest(const char *line) {
    return text_starts_with(line, "test ") && strstr(line + strlen("test "), BENCH_MARK);
}

/* Where "time: [" starts, unless percentages follow as they do under "change:". */
static const char *find_criterion_time(const char *line) {
    for (const char *at = strstr(line, "time:"); at; at = strstr(at + 1, "time:")) {
        const char *bracket = after_blanks(at + strlen("time:"));
        Printed low;
        if (*bracket == '[' && printed_time(after_blanks(bracket + 1), '.', &low) && low.has_unit) {
            return at;
        }
    }
    return NULL;
}

static bool matches(const char *line) {
    return is_libtest(after_blanks(line)) || find_criterion_time(line);
}

static int add_summary(RunReader *reader, const char *name, Reported reported, Error *error) {
    Case *item = NULL;
    TRY(reader_new_case(reader, name, NULL, &item, error));
    return reader_summarise(reader, item, reported, error);
}

static int read_libtest(RunReader *reader, char *line, Error *error) {
    char *name = line + strlen("test ");
    char *mark = strstr(name, BENCH_MARK);
    const char *figures = after_blanks(mark + strlen(BENCH_MARK));
    Printed median;
    const char *rest = printed_time(figures, '.', &median);
    if (!rest || !median.has_unit || !text_starts_with(rest, "/iter")) {
        return READER_FAIL(reader, error, "'%.60s' is not a time such as 135 ns/iter", figures);
    }
    *mark = '\0';
    Reported reported = reported_nothing();
    reported.median = median.value;
    return add_summary(reader, trim_blanks(name), reported, error);
}

/* One by one, because "1.0 ms 990 µs" would also read as a sum. */
static const char *scan_bound(const char *text, double *ns) {
    char bound[64] = "";
    text = after_blanks(text);
    const char *unit = after_blanks(text + strcspn(text, " ]"));
    size_t length = (size_t)(unit - text) + strcspn(unit, " ]");
    memcpy(bound, text, length < sizeof bound ? length : 0);
    Printed time;
    const char *rest = printed_time(bound, '.', &time);
    *ns = time.value;
    return rest && !*rest && time.has_unit ? text + length : NULL;
}

static int read_criterion(RunReader *reader, char *line, const char *previous, Error *error) {
    char *mark = line + (find_criterion_time(line) - line);
    const char *figures = strchr(mark, '[');
    double bounds[3] = {0};
    const char *rest = figures + 1;
    for (size_t i = 0; i < COUNT_OF(bounds) && rest; i++) {
        rest = scan_bound(rest, &bounds[i]);
    }
    if (!rest || *after_blanks(rest) != ']') {
        return READER_FAIL(reader, error, "'%.60s' is not three times in brackets", figures);
    }
    *mark = '\0';
    Reported reported = reported_nothing();
    reported.estimate = bounds[1];
    return add_summary(reader, mark > line ? trim_blanks(line) : previous, reported, error);
}

typedef struct {
    RunReader *reader;
    Buffer *previous; /* the last line that held no result */
} CargoState;

static int read_line(void *context, char *line, Error *error) {
    CargoState *state = context;
    if (is_libtest(line)) {
        return read_libtest(state->reader, line, error);
    }
    if (find_criterion_time(line)) {
        return read_criterion(state->reader, line, buffer_text(state->previous), error);
    }
    if (*line) {
        buffer_truncate(state->previous, 0);
        buffer_add_text(state->previous, line);
    }
    return 0;
}

static int read_file(RunReader *reader, Error *error) {
    SCOPED_BUFFER(previous);
    return reader_each_line(reader, read_line, &(CargoState){reader, &previous}, error);
}

const TimingFormat cargo_bench_format = {"cargo-bench", .matches_line = matches,
                                         .read_text = read_file};
