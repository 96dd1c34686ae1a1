#include "import/profiles/formats.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_FIGURE = 40, /* digits, so that no sum of figures overflows */
    LONGEST_LINE_NUMBER = 9,
};

int read_each_line(Source *source, LineReader read_line, void *reader, Error *error) {
    for (;;) {
        char *line;
        TRY(source_read_line(source, &line, error));
        if (!line) {
            return 0;
        }
        text_trim_end(line);
        TRY(read_line(reader, line, error));
    }
}

bool any_line(const StringList *head, bool (*matches)(const char *line)) {
    EACH (line, head) {
        if (matches(*line)) {
            return true;
        }
    }
    return false;
}

int refuse_row(const Tally *tally, const char *tool, Error *error) {
    if (source_line_is_unended(tally->source)) {
        return tally_cut_off(tally, "it ends within a row", error);
    }
    SOURCE_FAIL(tally->source, error, "this is not a row of %s's table", tool);
    return FAIL_HINT(error, "give the report as %s wrote it", tool);
}

const char *skip_blanks(const char *text) {
    return text + strspn(text, " \t\f");
}

const char *skip_word(const char *text) {
    text = skip_blanks(text);
    return text + strcspn(text, " \t\f");
}

bool starts_with_words(const char *line, const char *words) {
    for (; *(words = skip_blanks(words)); words++) {
        line = skip_blanks(line);
        if (*line++ != *words) {
            return false;
        }
    }
    return true;
}

bool cut_line_number(char *place, int64_t *number) {
    char *colon = strrchr(place, ':');
    size_t digits = colon ? strspn(colon + 1, "0123456789") : 0;
    if (digits == 0 || digits > LONGEST_LINE_NUMBER || colon[1 + digits] != '\0') {
        return false;
    }
    *number = strtoll(colon + 1, NULL, 10);
    *colon = '\0';
    return true;
}

const char *scan_figure(const char *text, double *figure) {
    const char *start = skip_blanks(text);
    const char *at = start;
    double digits = 0;
    double scale = 1;
    for (; isdigit((unsigned char)*at); at++) {
        digits = digits * 10 + (*at - '0');
    }
    if (at > start && (*at == '.' || *at == ',') && isdigit((unsigned char)at[1])) {
        for (at++; isdigit((unsigned char)*at); at++) {
            digits = digits * 10 + (*at - '0');
            scale *= 10;
        }
    }
    if (at == start || at - start > LONGEST_FIGURE) {
        return NULL;
    }
    *figure = digits / scale;
    return at;
}

const char *perf_event_metric(Arena *arena, const char *event, size_t length) {
    char *name = text_copy_part(arena, event, length);
    /* A hybrid processor has one event for each kind of core. */
    if (text_starts_with(name, "cpu_core/") || text_starts_with(name, "cpu_atom/")) {
        name = strchr(name, '/') + 1;
    }
    char *modifiers = strrchr(name, ':');
    if (modifiers && modifiers[1 + strspn(modifiers + 1, "ukhpPGHSDI/")] == '\0') {
        *modifiers = '\0';
    }
    name[strcspn(name, "/,")] = '\0';
    if (text_equal(name, "cpu-clock") || text_equal(name, "task-clock")) {
        return "time";
    }
    return text_equal(name, "cpu-cycles") ? "cycles" : name;
}
