/* A pattern on the first line, then the lines of a live system, in pieces of any size. */
#include "tests/fuzz/fuzz.h"

#include "import/live_lines.h"
#include "session/watch_tally.h"

#include <math.h>
#include <string.h>

/* A remembered shape must answer as regexec would. */
static void take(void *context, const char *line, size_t length) {
    WatchTally *tally = context;
    LineMatcher *matcher = &tally->metrics[0].matcher;
    CHECK(!line || (strlen(line) == length && !strpbrk(line, "\033\r\n")));
    if (line && matcher->pattern) {
        regmatch_t group;
        regmatch_t truth[2];
        bool matches =
            regexec(&matcher->pattern->compiled, line, 2, truth, 0) == 0 && truth[1].rm_so >= 0;
        CHECK(line_matcher_find(matcher, line, length, &group) == matches);
        CHECK(!matches || (group.rm_so == truth[1].rm_so && group.rm_eo == truth[1].rm_eo));
    }
    watch_tally_take(tally, line, length);
}

/* The C library can take for ever over repeats of repeats, or over back references. */
static bool is_tame(const char *pattern) {
    size_t repeats = 0;
    for (const char *at = pattern; *at; at++) {
        repeats += strchr("*+?", *at) ? 1U : *at == '{' ? 3U : 0U;
        if ((*at == '{' && strcspn(at, "}") > 2) || (*at == '\\' && strchr("123456789", at[1]))) {
            return false;
        }
    }
    return repeats <= 4 && strlen(pattern) <= 40;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SCOPED_ARENA(arena);
    CLEANUP(watch_tally_close) WatchTally tally = {0};
    CLEANUP(live_lines_release) LiveLines lines = {take, &tally};
    char *first = fuzz_text(&arena, data, size);
    size_t start = strcspn(first, "\n");
    first[start] = '\0';
    const char *pattern = text_printf(&arena, "m=%s", first);
    if (!is_tame(first) ||
        watch_tally_open(&tally, &(StringList){&pattern, start > 0}, IGNORED_ERROR) < 0) {
        return 0;
    }
    for (size_t at = start + 1, piece = 1 + size % 9; at < size; at += piece) {
        if (live_lines_add(&lines, (const char *)data + at, piece < size - at ? piece : size - at,
                           IGNORED_ERROR) < 0) {
            return 0;
        }
    }
    CHECK(live_lines_end(&lines, true, IGNORED_ERROR) == 0);
    const Run *run = watch_tally_run(&arena, &tally, "live");
    EACH (stream, &run->streams) {
        CHECK(stream->n <= (double)tally.lines && isfinite(stream->mean + stream->smoothed));
        CHECK(stream->min <= stream->p50 && stream->p50 <= stream->max && !(stream->variance < 0));
    }
    return 0;
}
