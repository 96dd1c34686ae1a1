/* Catch2's XML reporter, which writes each element on a line of its own. A benchmark is named
 * "test case/section/benchmark", and has a mean and no samples. */
#include "base/quantity.h"
#include "import/timings/reader.h"

#include <math.h>
#include <string.h>

typedef struct {
    RunReader *reader;
    StringList path; /* the open test case and sections */
    Case *item;      /* the open benchmark */
    Reported reported;
} CatchXmlState;

static bool matches(const char *line) {
    return text_starts_with(after_blanks(line), "<Catch name=") ||
           text_starts_with(after_blanks(line), "<Catch2TestRun ");
}

/* "" when the element lacks it. */
static const char *attribute(Arena *arena, const char *line, const char *name) {
    static const char *const entities[][2] = {
        {"&lt;", "<"}, {"&gt;", ">"}, {"&amp;", "&"}, {"&quot;", "\""}, {"&apos;", "'"}};
    const char *at = strstr(line, text_printf(arena, " %s=\"", name));
    SCOPED_BUFFER(value);
    for (at = at ? strchr(at, '"') + 1 : ""; *at && *at != '"';) {
        size_t i = 0;
        while (i < COUNT_OF(entities) && !text_starts_with(at, entities[i][0])) {
            i++;
        }
        buffer_add(&value, i < COUNT_OF(entities) ? entities[i][1] : at, 1);
        at += i < COUNT_OF(entities) ? strlen(entities[i][0]) : 1;
    }
    return buffer_copy(arena, &value);
}

static double number(const char *line, const char *name) {
    SCOPED_ARENA(scratch);
    double value = NAN;
    const char *rest = quantity_scan(attribute(&scratch, line, name), &value);
    return rest && !*rest ? value : (double)NAN;
}

static int open_benchmark(CatchXmlState *state, const char *line, Error *error) {
    SCOPED_ARENA(scratch);
    const char *name = text_printf(&scratch, "%s/%s", strings_join(&scratch, &state->path, "/"),
                                   attribute(&scratch, line, "name"));
    state->reported = reported_nothing();
    state->reported.n = number(line, "samples");
    return reader_new_case(state->reader, name, NULL, &state->item, error);
}

static int read_in_benchmark(CatchXmlState *state, const char *line, Error *error) {
    Case *item = state->item;
    if (text_starts_with(line, "<mean ")) {
        state->reported.mean = number(line, "value");
    } else if (text_starts_with(line, "<standardDeviation ") && number(line, "value") > 0) {
        state->reported.stddev = number(line, "value"); /* 0 stands for no analysis */
    } else if (text_starts_with(line, "<failed ")) {
        item->skipped = text_printf(state->reader->arena, "failed: %s",
                                    attribute(state->reader->scratch, line, "message"));
    } else if (text_starts_with(line, "</BenchmarkResults>")) {
        state->item = NULL;
        return item->skipped ? 0 : reader_summarise(state->reader, item, state->reported, error);
    }
    return 0;
}

static int read_line(void *context, char *line, Error *error) {
    CatchXmlState *state = context;
    Arena *scratch = state->reader->scratch;
    if (text_starts_with(line, "<BenchmarkResults ")) {
        return open_benchmark(state, line, error);
    }
    if (text_starts_with(line, "<TestCase ")) {
        state->path.count = 0;
    }
    if (text_starts_with(line, "<TestCase ") || text_starts_with(line, "<Section ")) {
        if (state->path.count >= JSON_MOST_DEPTH) {
            return READER_FAIL(state->reader, error, "sections are nested too deeply");
        }
        LIST_ADD(scratch, &state->path, attribute(scratch, line, "name"));
    } else if (text_starts_with(line, "</Section>") && state->path.count > 0) {
        state->path.count--;
    }
    return state->item ? read_in_benchmark(state, line, error) : 0;
}

static int read_file(RunReader *reader, Error *error) {
    CatchXmlState state = {reader};
    TRY(reader_each_line(reader, read_line, &state, error));
    return state.item ? READER_FAIL(reader, error, "the result is cut short") : 0;
}

const TimingFormat catch2_xml_format = {"catch2", .matches_line = matches, .read_text = read_file};
