#include "measure/figures.h"

#include "base/format.h"
#include "base/quantity.h"

#include <ctype.h>
#include <string.h>

enum {
    KEPT_BYTES = 4 << 20,
    /* Only the end of a longer line is searched, since matching can take the square of its length.
     */
    LONGEST_LINE = 4096,
    LONGEST_FIGURE = 400,
    SHOWN_LINES = 8,
    SHOWN_BYTES = 1000,
};

static int refuse(const char *text, const char *why, Error *error) {
    error_set(error, ERROR_USAGE, "--metric '%s' %s", text, why);
    return FAIL_HINT(error, "write it like --metric 'rps:higher=Requests/sec: +([0-9.]+)'");
}

static int add_pattern(FigureReader *reader, const char *text, Error *error) {
    const char *sign = strchr(text, '=');
    char *name = text_copy_part(&reader->arena, text, strcspn(text, ":="));
    const char *rest = text + strlen(name);
    bool is_higher = text_starts_with(rest, ":higher=");
    if (!*name || !sign || (rest != sign && !is_higher && !text_starts_with(rest, ":lower="))) {
        return refuse(text, "is not NAME=REGEX or NAME:higher=REGEX", error);
    }
    bool is_taken = metric_built_in(name);
    for (size_t i = 0; i < reader->count; i++) {
        is_taken |= text_equal(reader->patterns[i].name, name);
    }
    if (is_taken) {
        return FAIL(error, ERROR_USAGE, "--metric: another metric is called %s already", name);
    }
    FigurePattern *pattern = &reader->patterns[reader->count];
    *pattern = (FigurePattern){name, sign + 1, is_higher ? BETTER_HIGHER : BETTER_LOWER};
    int fault = regcomp(&pattern->compiled, pattern->expression, REG_EXTENDED);
    if (fault) {
        char why[100];
        regerror(fault, &pattern->compiled, why, sizeof why);
        return refuse(text, text_printf(&reader->arena, "does not compile: %s", why), error);
    }
    reader->count++;
    return pattern->compiled.re_nsub > 0
               ? 0
               : refuse(text, "has no group in parentheses for the figure", error);
}

int figures_open(FigureReader *reader, const Definition *definition, Error *error) {
    return figures_open_patterns(reader, &definition->values[SETTING_METRIC], error);
}

int figures_open_patterns(FigureReader *reader, const StringList *texts, Error *error) {
    if (texts->count > MOST_PATTERNS) {
        return FAIL(error, ERROR_USAGE, "--metric may be given at most %d times", MOST_PATTERNS);
    }
    EACH (text, texts) {
        TRY(add_pattern(reader, *text, error));
    }
    return 0;
}

void figures_close(FigureReader *reader) {
    for (size_t i = 0; i < reader->count; i++) {
        regfree(&reader->patterns[i].compiled);
    }
    buffer_release(&reader->held);
    arena_release(&reader->arena);
}

static void pass_on(const FigureReader *reader, const char *bytes, size_t length) {
    if (reader->next.take) {
        reader->next.take(reader->next.context, bytes, length);
    }
}

static void restart(void *context) {
    FigureReader *reader = context;
    buffer_truncate(&reader->held, 0);
    if (reader->next.restart) {
        reader->next.restart(reader->next.context);
    }
}

static void keep_last(Buffer *buffer, size_t length) {
    memmove(buffer->data, buffer->data + buffer->length - length, length);
    buffer_truncate(buffer, length);
}

static void keep(void *context, const char *bytes, size_t length) {
    FigureReader *reader = context;
    buffer_add(&reader->held, bytes, length);
    if (reader->held.length > 2 * (size_t)KEPT_BYTES) {
        keep_last(&reader->held, KEPT_BYTES);
    }
    pass_on(reader, bytes, length);
}

OutputSink figures_keeping_sink(FigureReader *reader, OutputSink next) {
    reader->next = next;
    return (OutputSink){keep, reader, restart};
}

/* Where the first group lies in a line that is given without its end. */
static bool match_line(const FigurePattern *pattern, const char *line, size_t length,
                       regmatch_t *group) {
    char copy[LONGEST_LINE + 1];
    length -= length > 0 && line[length - 1] == '\r' ? 1U : 0U;
    size_t skipped = length > LONGEST_LINE ? length - LONGEST_LINE : 0;
    for (size_t i = skipped; i < length; i++) {
        copy[i - skipped] = (char)(line[i] ? line[i] : ' ');
    }
    copy[length - skipped] = '\0';
    regmatch_t matches[2];
    if (regexec(&pattern->compiled, copy, 2, matches, skipped ? REG_NOTBOL : 0) != 0 ||
        matches[1].rm_so < 0) {
        return false;
    }
    *group =
        (regmatch_t){matches[1].rm_so + (regoff_t)skipped, matches[1].rm_eo + (regoff_t)skipped};
    return true;
}

static const char *find_last(Arena *arena, const FigurePattern *pattern, const char *text,
                             size_t length) {
    for (;;) {
        const char *end_before = memrchr(text, '\n', length);
        const char *line = end_before ? end_before + 1 : text;
        regmatch_t group;
        if (match_line(pattern, line, length - (size_t)(line - text), &group)) {
            return text_copy_part(arena, line + group.rm_so, (size_t)(group.rm_eo - group.rm_so));
        }
        if (!end_before) {
            return NULL;
        }
        length = (size_t)(end_before - text);
    }
}

/* A comma before exactly three digits groups thousands, and any other stays, to be refused. */
static void remove_grouping(char *text) {
    char *out = strchr(text, ',');
    for (const char *in = out; out && *in; in++) {
        if (*in != ',' || out == text || !isdigit((unsigned char)out[-1]) ||
            strspn(in + 1, "0123456789") != 3) {
            *out++ = *in;
        }
    }
    if (out) {
        *out = '\0';
    }
}

const char *const figure_units[FIGURE_KINDS] = {NULL, UNIT_NS, UNIT_BYTES};

/* A tool may choose its unit by the value, as in 980us and 1.02ms. A bare m or M could be anything.
 */
bool figure_parse(const char *text, size_t length, double *value, FigureKind *kind) {
    char plain[LONGEST_FIGURE + 1];
    for (; length > 0 && isspace((unsigned char)*text); length--) {
        text++;
    }
    while (length > 0 && isspace((unsigned char)text[length - 1])) {
        length--;
    }
    if (length > LONGEST_FIGURE) {
        return false;
    }
    memcpy(plain, text, length);
    plain[length] = '\0';
    remove_grouping(plain);
    const char *unit = quantity_scan(plain, value);
    *kind = FIGURE_PLAIN;
    if (!unit || !*unit) {
        return unit != NULL;
    }
    unit += strspn(unit, " \t");
    double ns = quantity_time_unit(unit);
    double size = ns > 0 ? ns : quantity_size_unit(unit);
    *kind = ns > 0 ? FIGURE_TIME : FIGURE_SIZE;
    *value *= size;
    return size > 0 && strcasecmp(unit, "m") != 0;
}

static int parse_figure(Arena *arena, const FigurePattern *pattern, const char *text,
                        FigureList *figures, Error *error) {
    double value = 0;
    FigureKind kind = FIGURE_PLAIN;
    if (!figure_parse(text, strlen(text), &value, &kind)) {
        error_set(error, ERROR_COMMAND, "--metric %s: '%.80s' is not a number", pattern->name,
                  text);
        return FAIL_HINT(error, "the first group must hold a number with a decimal point, and "
                                "after it at most a unit of time or size");
    }
    const Metric *metric =
        metric_of_figure(arena, pattern->name, figure_units[kind], pattern->better);
    LIST_ADD(arena, figures, (Figure){metric, value});
    return 0;
}

static const char *indented_end(Arena *arena, const char *text, size_t length) {
    size_t shown = length < SHOWN_BYTES ? length : SHOWN_BYTES;
    StringList lines = text_split(
        arena, text_trim(arena, text_copy_part(arena, text + length - shown, shown)), '\n');
    size_t skipped = lines.count > SHOWN_LINES ? lines.count - SHOWN_LINES : 0;
    return strings_join(arena, &(StringList){lines.items + skipped, lines.count - skipped}, "\n  ");
}

static int explain_no_match(const FigureReader *reader, const FigurePattern *pattern,
                            const char *errors, Error *error) {
    SCOPED_ARENA(scratch);
    const Buffer *output = &reader->held;
    const char *end = output->length > 0 ? indented_end(&scratch, output->data, output->length)
                                         : indented_end(&scratch, errors, strlen(errors));
    error_set(error, ERROR_COMMAND, "--metric %s: '%s' matches no line of the output, which %s%s",
              pattern->name, pattern->expression, *end ? "ends:\n  " : "is empty", end);
    return FAIL_HINT(error,
                     "it is a POSIX extended expression, so write [0-9] for \\d; the last %s of "
                     "standard output and the last lines of standard error are searched",
                     format_size(KEPT_BYTES).text);
}

int figures_read(FigureReader *reader, const char *errors, Arena *arena, FigureList *figures,
                 Error *error) {
    SCOPED_ARENA(scratch);
    for (size_t i = 0; i < reader->count; i++) {
        const FigurePattern *pattern = &reader->patterns[i];
        const char *found =
            find_last(&scratch, pattern, buffer_text(&reader->held), reader->held.length);
        found = found ? found : find_last(&scratch, pattern, errors, strlen(errors));
        if (!found) {
            return explain_no_match(reader, pattern, errors, error);
        }
        TRY(parse_figure(arena, pattern, found, figures, error));
    }
    return 0;
}

void figures_end_mask(FigureReader *reader) {
    const char *line = buffer_text(&reader->held);
    size_t length = reader->held.length;
    regmatch_t groups[MOST_PATTERNS];
    size_t count = 0;
    for (size_t i = 0; i < reader->count; i++) {
        count += match_line(&reader->patterns[i], line, length, &groups[count]);
    }
    size_t start = 0;
    for (size_t at = 0; count > 0 && at < length; at++) {
        for (size_t i = 0; i < count; i++) {
            if (at >= (size_t)groups[i].rm_so && at < (size_t)groups[i].rm_eo && at >= start) {
                /* With the blanks that align it, whose number depends on its width. */
                size_t end = at;
                while (end > start && line[end - 1] == ' ') {
                    end--;
                }
                pass_on(reader, line + start, end - start);
                pass_on(reader, " #", 2);
                start = (size_t)groups[i].rm_eo;
            }
        }
    }
    pass_on(reader, line + start, length - start);
    buffer_truncate(&reader->held, 0);
}

static void mask(void *context, const char *bytes, size_t length) {
    FigureReader *reader = context;
    Buffer *line = &reader->held;
    while (length > 0) {
        const char *end = memchr(bytes, '\n', length);
        size_t part = end ? (size_t)(end - bytes) : length;
        buffer_add(line, bytes, part);
        if (end) {
            figures_end_mask(reader);
            pass_on(reader, bytes + part++, 1);
        } else if (line->length > KEPT_BYTES) {
            /* A little more than is searched, so that the line still counts as a long one. */
            pass_on(reader, line->data, line->length - LONGEST_LINE - 2);
            keep_last(line, LONGEST_LINE + 2);
        }
        bytes += part;
        length -= part;
    }
}

OutputSink figures_masking_sink(FigureReader *reader, OutputSink next) {
    reader->next = next;
    return reader->count > 0 ? (OutputSink){mask, reader, restart} : next;
}
