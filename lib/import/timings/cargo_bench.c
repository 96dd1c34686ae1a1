/* The output of `cargo bench`, which has summaries and no samples:
 *   libtest    test NAME ... bench:  18,149 ns/iter (+/- 755)         a median
 *   criterion  NAME  time:   [3.4623 µs 3.4632 µs 3.4641 µs]          an estimate and its interval
 * criterion puts a long name on the line before. What a benchmark prints can part "bench:" from
 * its name. */
#include "import/timings/printed.h"
#include "import/timings/reader.h"

#include <math.h>
#include <string.h>

#define NAME_END " ..."
#define BENCH_MARK "bench:"

typedef struct {
    RunReader *reader;
    Buffer previous; /* the last line that held no result */
    Buffer waiting;  /* the name of a test whose result has not come yet */
} CargoState;

static void state_release(CargoState *state) {
    buffer_release(&state->previous);
    buffer_release(&state->waiting);
}

/* What follows "bench:" in a result, or NULL. */
static const char *find_libtest_time(const char *line) {
    const char *mark = strstr(line, BENCH_MARK);
    bool is_named = text_starts_with(line, "test ") && strstr(line, NAME_END " " BENCH_MARK);
    if (is_named) {
        mark = strstr(line, NAME_END " " BENCH_MARK) + strlen(NAME_END " ");
    }
    return is_named || (mark && strstr(mark, "/iter (+/-"))
               ? after_blanks(mark + strlen(BENCH_MARK))
               : NULL;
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
    return find_libtest_time(after_blanks(line)) || find_criterion_time(line);
}

static int read_libtest(CargoState *state, const char *figures, Error *error) {
    RunReader *reader = state->reader;
    Printed median;
    const char *rest = printed_time(figures, '.', &median);
    if (!rest || !median.has_unit || !text_starts_with(rest, "/iter")) {
        return READER_FAIL(reader, error, "'%.60s' is not a time such as 135 ns/iter", figures);
    }
    if (state->waiting.length == 0) {
        reader_leave_out(reader, "a result with no name");
        return 0;
    }
    Reported reported = reported_nothing();
    reported.median = median.value;
    const char *range = text_after(rest, "/iter (+/-");
    Printed margin;
    if (range && printed_number(after_blanks(range), '.', &margin)) {
        reported.margin = fabs(margin.value);
    }
    Case *item = NULL;
    TRY(reader_add_summary(reader, trim_blanks(state->waiting.data), reported, &item, error));
    buffer_truncate(&state->waiting, 0);
    rest = strstr(rest, " = ");
    Printed rate = {0};
    rest = rest ? printed_number(rest + strlen(" = "), '.', &rate) : NULL;
    return text_equal(rest, " MB/s")
               ? reader_add_counter(reader, item, (Counter){"MB/s", NULL, WHOLE_CASE, rate.value},
                                    error)
               : 0;
}

/* `why` may be NULL. */
static int give_up_waiting(CargoState *state, const char *why, Error *error) {
    Case *item = NULL;
    if (state->waiting.length > 0) {
        TRY(reader_new_case(state->reader, trim_blanks(state->waiting.data), NULL, &item, error));
        item->skipped = why;
    }
    buffer_truncate(&state->waiting, 0);
    return 0;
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
    reported.margin = fmax(fabs(bounds[1] - bounds[0]), fabs(bounds[2] - bounds[1]));
    Case *item = NULL;
    return reader_add_summary(reader, mark > line ? trim_blanks(line) : previous, reported, &item,
                              error);
}

static int read_line(void *context, char *line, Error *error) {
    CargoState *state = context;
    const char *figures = find_libtest_time(line);
    const char *name = text_after(line, "test ");
    const char *end = name ? strstr(name, NAME_END) : NULL;
    const char *outcome = end ? after_blanks(end + strlen(NAME_END)) : line;
    if (end) {
        TRY(give_up_waiting(state, NULL, error));
        buffer_add(&state->waiting, name, (size_t)(end - name));
    }
    if (figures) {
        return read_libtest(state, figures, error);
    }
    if (text_equal(outcome, "FAILED")) {
        return give_up_waiting(state, "failed", error);
    }
    if (text_equal(outcome, "ok") || text_starts_with(outcome, "ignored")) {
        buffer_truncate(&state->waiting, 0); /* a test, and no benchmark */
    }
    if (find_criterion_time(line)) {
        return read_criterion(state->reader, line, buffer_text(&state->previous), error);
    }
    if (*line) {
        buffer_truncate(&state->previous, 0);
        buffer_add_text(&state->previous, line);
    }
    return 0;
}

static int read_file(RunReader *reader, Error *error) {
    CLEANUP(state_release) CargoState state = {reader};
    TRY(reader_each_line(reader, read_line, &state, error));
    return give_up_waiting(&state, NULL, error);
}

const TimingFormat cargo_bench_format = {"cargo-bench", .matches_line = matches,
                                         .read_text = read_file};
