/* What `time` prints, once or appended many times, among the command's own output:
 *   bash, and -p   "real 0m0.122s" or "real 0.12", then "user" and "sys"
 *   GNU            "0.01user 0.00system 0:00.01elapsed ..."
 *   GNU -v         labelled lines, of which "Elapsed (wall clock) time" comes fifth
 * GNU time reports a failure on a line before the figures. The decimal mark is the locale's. */
#include "import/timings/printed.h"
#include "import/timings/reader.h"

#include <math.h>
#include <string.h>

#define ELAPSED_LABEL "Elapsed (wall clock) time"

typedef struct {
    RunReader *reader;
    Buffer command;
    Reading next; /* what is known before the elapsed time comes */
    Case *timed;  /* the case whose last sample later lines add to */
    bool has_warned;
} TimeState;

typedef struct {
    const char *label;
    double unit;
    BuiltIn metric;
    bool before_elapsed;
} LabelledFigure;

static const LabelledFigure fields[] = {
    {"user", SECOND_NS, METRIC_USER},
    {"sys", SECOND_NS, METRIC_SYSTEM},
    {"User time (seconds):", SECOND_NS, METRIC_USER, true},
    {"System time (seconds):", SECOND_NS, METRIC_SYSTEM, true},
    {"Maximum resident set size (kbytes):", 1024, METRIC_MAX_RSS},
    {"Major (requiring I/O) page faults:", 1, METRIC_MAJOR_FAULTS},
    {"Minor (reclaiming a frame) page faults:", 1, METRIC_MINOR_FAULTS},
    {"Voluntary context switches:", 1, METRIC_VOLUNTARY_SWITCHES},
    {"Involuntary context switches:", 1, METRIC_INVOLUNTARY_SWITCHES},
};

static void state_release(TimeState *state) {
    buffer_release(&state->command);
}

/* Reads a line that is just a label and a figure; a bare number is in `unit`. */
static bool parse_labelled(const char *line, const char *label, double unit, Printed *figure) {
    const char *after = text_after(line, label);
    const char *start = after ? after_blanks(after) : NULL;
    const char *rest = start != after ? printed_time(start, EITHER_MARK, figure) : NULL;
    if (!rest || *after_blanks(rest)) {
        return false;
    }
    if (!figure->has_unit) {
        figure->value = scaled(figure->value, unit);
        figure->step = scaled(figure->step, unit);
    }
    return true;
}

/* Where the figure in "0:00.01elapsed" starts, or NULL. */
static const char *figure_before(const char *line, const char *end) {
    const char *start = end;
    while (start && start > line && strchr("0123456789.,:", start[-1])) {
        start--;
    }
    return start != end ? start : NULL;
}

static double number_before(const char *line, const char *suffix, double unit) {
    const char *start = figure_before(line, strstr(line, suffix));
    Printed number;
    return start && printed_number(start, EITHER_MARK, &number) ? scaled(number.value, unit)
                                                                : (double)NAN;
}

/* The elapsed time of GNU's one-line form, which may follow output that has no line end. */
static const char *find_short_elapsed(const char *line) {
    const char *system = strstr(line, "system ");
    const char *start = figure_before(line, system) ? system + strlen("system ") : NULL;
    return start && figure_before(line, strstr(start, "elapsed")) == start ? start : NULL;
}

static bool matches(const char *line) {
    Printed time;
    line = after_blanks(line);
    /* "real 1.5" alone could be a row of a table. */
    bool is_bash = parse_labelled(line, "real", SECOND_NS, &time) && strchr(line, 'm') &&
                   !text_ends_with(line, "ms");
    return is_bash || parse_labelled(line, "sys", SECOND_NS, &time) ||
           text_starts_with(line, ELAPSED_LABEL) || find_short_elapsed(line);
}

static int add_sample(TimeState *state, const Printed *elapsed, Error *error) {
    TRY(reader_case(state->reader, buffer_text(&state->command), NULL, &state->timed, error));
    state->next.metrics[METRIC_WALL] = elapsed->value;
    state->timed->tick_ns = fmax(state->timed->tick_ns, elapsed->step);
    TRY(reader_add_reading(state->reader, state->timed, &state->next, error));
    state->next = reading_of_time(0, NAN);
    buffer_truncate(&state->command, 0);
    return 0;
}

static int add_clock(TimeState *state, const char *figure, Error *error) {
    Printed elapsed;
    if (!printed_time(figure, EITHER_MARK, &elapsed) || !elapsed.is_clock) {
        return READER_FAIL(state->reader, error, "'%.40s' is not an elapsed time", figure);
    }
    return add_sample(state, &elapsed, error);
}

static void add_to_last(TimeState *state, BuiltIn metric, double value) {
    if (state->timed) {
        reader_set_value(state->reader, state->timed, LIST_LAST(&state->timed->samples)->round,
                         metric, value);
    }
}

static void read_details(TimeState *state, const char *line) {
    Printed figure;
    for (const LabelledFigure *field = fields; field < fields + COUNT_OF(fields); field++) {
        if (!parse_labelled(line, field->label, field->unit, &figure) || figure.value < 0) {
            continue;
        }
        if (field->before_elapsed) {
            state->next.metrics[field->metric] = figure.value;
        } else {
            add_to_last(state, field->metric, figure.value);
        }
    }
    if (strstr(line, "minor)pagefaults")) {
        add_to_last(state, METRIC_MAJOR_FAULTS, number_before(line, "major", 1));
        add_to_last(state, METRIC_MINOR_FAULTS, number_before(line, "minor", 1));
    }
    Sample *last = state->timed ? LIST_LAST(&state->timed->samples) : NULL;
    /* After a signal, the status reads 0. */
    if (parse_labelled(line, "Exit status:", 1, &figure) && last && last->signal == 0) {
        sample_set_exit(last, figure.value);
    }
    const char *failure = strstr(line, "Command ");
    if (failure && parse_labelled(failure, "Command exited with non-zero status", 1, &figure)) {
        sample_set_exit(&state->next.sample, figure.value);
    } else if (failure && parse_labelled(failure, "Command terminated by signal", 1, &figure)) {
        sample_set_signal(&state->next.sample, figure.value);
    }
}

/* With -p, "real" is glued to any output that has no line end. */
static bool lacks_real(const TimeState *state, const char *line) {
    Printed user;
    return parse_labelled(line, "user", SECOND_NS, &user) &&
           (!state->timed ||
            !isnan(
                case_reading(state->timed, state->timed->samples.count - 1).metrics[METRIC_USER]));
}

static int read_line(void *context, char *line, Error *error) {
    TimeState *state = context;
    const char *command = text_after(line, "Command being timed: \"");
    if (command) {
        buffer_truncate(&state->command, 0);
        buffer_add(&state->command, command, strlen(command) - text_ends_with(command, "\""));
        return 0;
    }
    if (text_starts_with(line, ELAPSED_LABEL)) {
        return add_clock(state, strrchr(line, ' ') + 1, error);
    }
    const char *figure = find_short_elapsed(line);
    if (figure) {
        state->next.metrics[METRIC_USER] = number_before(line, "user ", SECOND_NS);
        state->next.metrics[METRIC_SYSTEM] = number_before(line, "system ", SECOND_NS);
        state->next.metrics[METRIC_MAX_RSS] = number_before(line, "maxresident", 1024);
        return add_clock(state, figure, error);
    }
    Printed elapsed;
    if (parse_labelled(line, "real", SECOND_NS, &elapsed)) {
        /* No time command counts in whole minutes, so "0m" is what is left of "0m1.5s". */
        return elapsed.step <= SECOND_NS
                   ? add_sample(state, &elapsed, error)
                   : READER_FAIL(state->reader, error, "the time is cut short");
    }
    figure = text_after(line, "real");
    if (figure && after_blanks(figure) != figure &&
        strspn(after_blanks(figure), "0123456789") > 0) {
        return READER_FAIL(state->reader, error, "'%.40s' is not an elapsed time",
                           after_blanks(figure));
    }
    if (lacks_real(state, line)) {
        state->timed = NULL; /* its figures are not those of the sample before */
        if (!state->has_warned) {
            warnings_add(state->reader->arena, &state->reader->run->warnings, "import-partial",
                         "%s: line %zu: left out a record with no 'real' at the start of a line",
                         source_name(state->reader->source), reader_line(state->reader));
        }
        state->has_warned = true;
    }
    read_details(state, line);
    return 0;
}

static int read_file(RunReader *reader, Error *error) {
    CLEANUP(state_release) TimeState state = {reader, .next = reading_of_time(0, NAN)};
    return reader_each_line(reader, read_line, &state, error);
}

const TimingFormat time_command_format = {"time", .matches_line = matches, .read_text = read_file};
