/* The output of `perf script`: "COMMAND PID TIME: PERIOD EVENT:", then the frames, leaf first, as
 * "ADDRESS SYMBOL+0xOFFSET (OBJECT)", and a blank line.
 * - Without call chains, the only frame is on the first line.
 * - The command, the symbol and the object can all hold blanks and brackets.
 * - With -F +srcline, "  FILE:LINE" follows each frame whose line is known.
 * - Old versions print no period. Of several events, the first is used. */
#include "import/profiles/formats.h"

#include "base/path.h"

#include <string.h>

typedef struct {
    double period;
    const char *event;
    size_t event_length;
    const char *rest;
} SampleHeading;

typedef struct {
    Tally *tally;
    bool in_sample;
    bool skipping; /* the sample is of another event */
    bool has_objects;
    bool has_other_events;
    size_t first_stray_line;
    double period;
    size_t details; /* the lines of the sample that have been read, and a frame in its heading */
    Buffer *lone_frame;
    Map metrics;
    StringList metric_names;
} PerfScript;

static bool parse_heading(const char *line, SampleHeading *heading) {
    const char *rest = NULL;
    for (const char *at = line; *at && !rest; at = skip_blanks(at + strcspn(at, " \t"))) {
        double time;
        const char *end = at > line ? scan_figure(at, &time) : NULL;
        if (end && *end == ':' && (end[1] == ' ' || !end[1]) &&
            memchr(at, '.', (size_t)(end - at))) {
            rest = end + 1;
        }
    }
    if (!rest) {
        return false;
    }
    const char *end = scan_figure(rest, &heading->period);
    if (end && *end == ' ') {
        rest = end;
    } else {
        heading->period = 1;
    }
    heading->event = skip_blanks(rest);
    size_t length = strcspn(heading->event, " \t");
    heading->event_length = length - 1;
    heading->rest = heading->event + length;
    return length > 1 && heading->event[length - 1] == ':';
}

/* What follows the address, or NULL. */
static const char *after_address(const char *text) {
    text = skip_blanks(text);
    size_t digits = strspn(text, "0123456789abcdef");
    return digits > 0 && text[digits] == ' ' ? skip_blanks(text + digits) : NULL;
}

static bool recognises(const StringList *head) {
    for (size_t i = 0; i < head->count; i++) {
        SampleHeading heading;
        if (parse_heading(head->items[i], &heading)) {
            return after_address(heading.rest) ||
                   (i + 1 < head->count && after_address(head->items[i + 1]));
        }
    }
    return false;
}

/* Cuts " (OBJECT)" off the frame and returns the object, or NULL. */
static char *take_object(char *frame) {
    size_t depth = 0;
    for (char *at = frame + strlen(frame); at > frame && (depth > 0 || at[-1] == ')');) {
        at--;
        depth += *at == ')';
        if (*at == '(' && --depth == 0) {
            if (at == frame || at[-1] != ' ') {
                return NULL;
            }
            at[-1] = '\0';
            at[strlen(at) - 1] = '\0';
            return at + 1;
        }
    }
    return NULL;
}

static int add_frame(PerfScript *reader, char *text, Error *error) {
    const char *after = after_address(text);
    char *symbol = after ? text + (after - text) : NULL;
    const char *object = symbol ? take_object(symbol) : NULL;
    if (!symbol || (!object && reader->has_objects)) {
        if (source_line_is_unended(reader->tally->source)) {
            return tally_cut_off(reader->tally, "it ends within a frame", error);
        }
        /* A source line or the like, which options put between the frames. */
        return 0;
    }
    reader->has_objects = object != NULL;
    char *offset = strrchr(symbol, '+');
    if (offset && text_starts_with(offset, "+0x")) {
        *offset = '\0';
    }
    if (object && object[0] == '/' && text_equal(symbol, "[unknown]")) {
        SCOPED_BUFFER(name);
        buffer_printf(&name, "[%s]", path_name(object));
        return tally_frame(reader->tally, name.data, error);
    }
    return tally_frame(reader->tally, symbol, error);
}

/* Only the leaf's line counts. A remark may follow it: "(inlined)", "(discriminator 3)". */
static int add_detail(PerfScript *reader, char *text, Error *error) {
    if (reader->details++ != 1 || text[0] != ' ' || after_address(text) ||
        source_line_is_unended(reader->tally->source)) {
        return add_frame(reader, text, error);
    }
    while (take_object(text)) {
    }
    int64_t number = 0;
    ProfileLine *line;
    cut_line_number(text, &number);
    if (number > 0) {
        TRY(tally_line(reader->tally, skip_blanks(text), number, &line, error));
        tally_add(&line->self, reader->period);
    }
    return 0;
}

static int end_sample(PerfScript *reader, Error *error) {
    Tally *tally = reader->tally;
    bool counts = reader->in_sample && !reader->skipping;
    reader->in_sample = false;
    if (!counts) {
        return 0;
    }
    tally->has_graph |= tally->stack.count > 0;
    tally->samples++;
    if (tally->stack.count == 0 && reader->lone_frame->length > 0) {
        TRY(add_frame(reader, reader->lone_frame->data, error));
    }
    return tally_end_stack(tally, reader->period, error);
}

static const char *metric_of(PerfScript *reader, const SampleHeading *heading) {
    Arena *arena = reader->tally->arena;
    buffer_truncate(reader->lone_frame, 0);
    buffer_add(reader->lone_frame, heading->event, heading->event_length);
    size_t index = reader->metric_names.count;
    if (!map_find(&reader->metrics, reader->lone_frame->data, &index)) {
        map_put(arena, &reader->metrics, reader->lone_frame->data, index);
        LIST_ADD(arena, &reader->metric_names,
                 perf_event_metric(arena, heading->event, heading->event_length));
    }
    return reader->metric_names.items[index];
}

static void start_sample(PerfScript *reader, const SampleHeading *heading) {
    Tally *tally = reader->tally;
    const char *metric = metric_of(reader, heading);
    tally->metric = reader->metric_names.items[0];
    reader->in_sample = true;
    reader->period = heading->period;
    reader->details = after_address(heading->rest) != NULL;
    reader->skipping = !text_equal(metric, tally->metric);
    if (reader->skipping && !reader->has_other_events) {
        reader->has_other_events = true;
        warnings_add(tally->arena, &tally->warnings, "profile-incomplete",
                     "of several events, only the first (%s) was used", tally->metric);
    }
    buffer_truncate(reader->lone_frame, 0);
    buffer_add_text(reader->lone_frame, heading->rest);
}

static int read_line(void *context, char *line, Error *error) {
    PerfScript *reader = context;
    SampleHeading heading;
    if (line[0] != '\t' && line[0] != '#' && parse_heading(line, &heading)) {
        TRY(end_sample(reader, error));
        start_sample(reader, &heading);
        return 0;
    }
    if (line[0] == '\0' && reader->in_sample && source_line_is_unended(reader->tally->source)) {
        return tally_cut_off(reader->tally, "it ends within a sample", error);
    }
    if (line[0] == '\0' || line[0] == '#') {
        return end_sample(reader, error);
    }
    if (reader->in_sample && (line[0] == '\t' || line[0] == ' ')) {
        return reader->skipping ? 0 : add_detail(reader, line, error);
    }
    if (source_line_is_unended(reader->tally->source)) {
        return tally_cut_off(reader->tally, "it ends within the first line of a sample", error);
    }
    /* Such as perf's own remarks, which 2>&1 mixes in. */
    if (reader->first_stray_line == 0) {
        reader->first_stray_line = source_line_number(reader->tally->source);
        warnings_add(reader->tally->arena, &reader->tally->warnings, "profile-incomplete",
                     "lines that belong to no sample were left out, first line %zu",
                     reader->first_stray_line);
    }
    return 0;
}

static int read_perf_script(Tally *tally, const StringList *head, Error *error) {
    (void)head;
    SCOPED_BUFFER(lone_frame);
    PerfScript reader = {.tally = tally, .lone_frame = &lone_frame};
    tally->samples = 0;
    TRY(read_each_line(tally->source, read_line, &reader, error));
    if (reader.in_sample && !reader.skipping && tally->stack.count == 0 && lone_frame.length == 0) {
        return tally_cut_off(tally, "its last sample has no frames", error);
    }
    if (reader.in_sample && tally->stack.count > 0) {
        warnings_add(tally->arena, &tally->warnings, "profile-incomplete",
                     "no blank line ends the last sample, so the file may be cut off");
    } else if (!reader.has_objects) { /* else a frame that is cut shows by its missing object */
        tally_doubt_end(tally);
    }
    return end_sample(&reader, error);
}

const ProfileFormat perf_script_format = {"perf-script", recognises, read_perf_script};
