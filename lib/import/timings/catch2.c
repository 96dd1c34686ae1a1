/* Catch2's console output. A benchmark takes three lines, and a long name wraps onto lines above:
 *   NAME   samples   iterations   the estimated time of the whole run
 *          mean      low mean     high mean
 *          std dev   low std dev  high std dev
 * With --benchmark-no-analysis there is only the first, and it ends in the mean. */
#include "import/timings/reader.h"

#include <math.h>
#include <string.h>

#define FAILURE_MARK "Benchmark failed"

typedef struct {
    RunReader *reader;
    bool in_table;
    bool is_analysed;
    bool after_rule;
    size_t rules;     /* of dashes, since the header; the first is its own */
    Buffer test_case; /* which tells benchmarks of one name apart */
    Buffer name;
    Case *item;     /* whose mean or deviation comes next */
    double samples; /* of that case */
} CatchState;

static void state_release(CatchState *state) {
    buffer_release(&state->test_case);
    buffer_release(&state->name);
}

static bool is_header(const StringList *words) {
    return words_start_with(words, 0, "benchmark name samples iterations");
}

static bool matches(const char *line) {
    SCOPED_ARENA(scratch);
    StringList words = strstr(line, "benchmark name") ? words_of(&scratch, line) : (StringList){0};
    return is_header(&words);
}

static void add_to_name(CatchState *state, const char *text) {
    buffer_add_text(&state->name, state->name.length > 0 && *text ? " " : "");
    buffer_add_text(&state->name, text);
}

static int add_case(CatchState *state, const char *end_of_name, Error *error) {
    add_to_name(state, end_of_name);
    TRY(reader_new_case(state->reader, buffer_text(&state->name), buffer_text(&state->test_case),
                        &state->item, error));
    buffer_truncate(&state->name, 0);
    return 0;
}

static int add_mean(CatchState *state, double ns, Error *error) {
    Reported reported = reported_nothing();
    reported.n = state->samples;
    reported.mean = ns;
    return reader_summarise(state->reader, state->item, reported, error);
}

static int read_estimate(CatchState *state, double ns, Error *error) {
    if (!case_is_summary(state->item)) {
        return add_mean(state, ns, error);
    }
    Case *item = state->item;
    Reported reported = *reader_summary(state->reader, item);
    reported.stddev = ns;
    state->item = NULL;
    return reader_summarise(state->reader, item, reported, error);
}

static int read_table_line(CatchState *state, char *line, const StringList *words, Error *error) {
    SCOPED_ARENA(scratch);
    char *failure = strstr(line, FAILURE_MARK);
    Printed first;
    Printed last;
    if (failure) {
        *failure = '\0';
        if (!state->item || case_is_summary(state->item)) {
            TRY(add_case(state, trim_blanks(line), error));
        }
        state->item->skipped = "failed";
        state->item = NULL;
        return 0;
    }
    if (state->item && words->count == 6 && word_pair_time(words, 0, &first) &&
        word_pair_time(words, 4, &last)) {
        return read_estimate(state, first.value, error);
    }
    size_t at = words->count - 4;
    if (words->count < 4 || isnan(word_count(words, at)) || isnan(word_count(words, at + 1)) ||
        !word_pair_time(words, at + 2, &last)) {
        add_to_name(state, line);
        return 0;
    }
    state->samples = word_count(words, at);
    TRY(add_case(state, words_before(&scratch, words, at), error));
    if (!state->is_analysed) {
        TRY(add_mean(state, last.value, error));
        state->item = NULL;
    }
    return 0;
}

static void drop_name(CatchState *state) {
    if (state->name.length > 0) {
        reader_leave_out(state->reader, "text among the results");
    }
    buffer_truncate(&state->name, 0);
}

static int read_line(void *context, char *line, Error *error) {
    CatchState *state = context;
    SCOPED_ARENA(scratch);
    StringList words = words_of(&scratch, line);
    bool after_rule = state->after_rule;
    state->after_rule = text_starts_with(line, "-----");
    if (is_header(&words)) {
        state->is_analysed = !text_equal(word_at(&words, 4), "mean");
        state->in_table = true;
        state->rules = 0;
    } else if (state->after_rule || text_starts_with(line, "=====")) {
        drop_name(state);
        state->rules++;
        state->in_table &= state->rules == 1;
    } else if (state->in_table && state->rules == 1 && *line) {
        return read_table_line(state, line, &words, error);
    } else if (after_rule && !state->in_table && *line && !strchr(line, ':')) {
        buffer_truncate(&state->test_case, 0); /* the line after the next rule is FILE:LINE */
        buffer_add_text(&state->test_case, line);
    }
    return 0;
}

static int read_file(RunReader *reader, Error *error) {
    CLEANUP(state_release) CatchState state = {reader};
    TRY(reader_each_line(reader, read_line, &state, error));
    drop_name(&state);
    return 0;
}

const TimingFormat catch2_format = {"catch2", .matches_line = matches, .read_text = read_file};
