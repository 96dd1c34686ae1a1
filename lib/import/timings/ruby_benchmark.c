/* Ruby's Benchmark.bm: "LABEL user system total (real)", in seconds. bmbm's rehearsal is a warm-up,
 * and a label such as ">avg:" marks a line that was computed from the others. */
#include "import/timings/reader.h"

#include <math.h>
#include <string.h>

typedef struct {
    RunReader *reader;
    bool in_table;
} RubyState;

static bool matches(const char *line) {
    SCOPED_ARENA(scratch);
    StringList words = strstr(line, "total") ? words_of(&scratch, line) : (StringList){0};
    return words.count == 4 && words_start_with(&words, 0, "user system total real");
}

static int read_line(void *context, char *line, Error *error) {
    RubyState *state = context;
    state->in_table = matches(line) || (state->in_table && !text_starts_with(line, "Rehearsal -"));
    char *open = strrchr(line, '(');
    if (!state->in_table || !*line || matches(line)) {
        return 0;
    }
    if (!open || !text_ends_with(line, ")") || *line == '>') {
        reader_leave_out(state->reader, "a line that is no measurement");
        return 0;
    }
    *open = line[strlen(line) - 1] = ' ';
    SCOPED_ARENA(scratch);
    StringList words = words_of(&scratch, line);
    size_t at = words.count - 4;
    Reading reading = reading_of_time(0, scaled(word_number(&words, at + 3, '.'), SECOND_NS));
    reading.metrics[METRIC_USER] = scaled(word_number(&words, at, '.'), SECOND_NS);
    reading.metrics[METRIC_SYSTEM] = scaled(word_number(&words, at + 1, '.'), SECOND_NS);
    if (isnan(reading.metrics[METRIC_WALL] + reading.metrics[METRIC_USER])) {
        reader_leave_out(state->reader, "a line that is no measurement");
        return 0;
    }
    char *label = text_copy(&scratch, words_before(&scratch, &words, at));
    label[strlen(label) - text_ends_with(label, ":")] = '\0';
    Case *item = NULL;
    /* Lines with no label are different blocks, and not repeats of one. */
    if (*label) {
        TRY(reader_case(state->reader, label, NULL, &item, error));
    } else {
        TRY(reader_new_case(state->reader, label, NULL, &item, error));
    }
    return reader_add_reading(state->reader, item, &reading, error);
}

static int read_file(RunReader *reader, Error *error) {
    return reader_each_line(reader, read_line, &(RubyState){reader}, error);
}

const TimingFormat ruby_benchmark_format = {"ruby-benchmark", .matches_line = matches,
                                            .read_text = read_file};
