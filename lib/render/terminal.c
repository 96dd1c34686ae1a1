#include "render/terminal.h"

#include "base/quantity.h"
#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <utf8proc.h>

enum {
    PROSE_WIDTH = 100,
    USUAL_COLUMNS = 80,
    FEWEST_COLUMNS = 20,
    MOST_COLUMNS = 100000,
};

Terminal terminal_of(int fd) {
    Terminal terminal = {.interactive = isatty(fd)};
    terminal.colour = terminal.interactive && text_is_empty(getenv("NO_COLOR")) &&
                      !text_equal(getenv("TERM"), "dumb");
    const char *asked = getenv("COLUMNS");
    int64_t columns = 0;
    if (!asked || quantity_parse_integer("", asked, 1, MOST_COLUMNS, &columns, IGNORED_ERROR) < 0) {
        struct winsize size = {0};
        bool sized = terminal.interactive && ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
        columns = sized ? size.ws_col : terminal.interactive ? USUAL_COLUMNS : 0;
    }
    terminal.columns = columns > 0 && columns < FEWEST_COLUMNS ? FEWEST_COLUMNS : (size_t)columns;
    return terminal;
}

size_t terminal_prose_width(const Terminal *terminal) {
    return terminal->columns > 0 && terminal->columns < PROSE_WIDTH ? terminal->columns
                                                                    : PROSE_WIDTH;
}

static const char *harmless(Arena *arena, const char *text, bool keep_lines) {
    SCOPED_BUFFER(safe);
    const char *pending = text;
    const char *at = text;
    while (*at) {
        int32_t character;
        size_t length = utf8_decode(at, &character);
        bool blank = character == '\n' || character == '\t';
        if (utf8_is_harmful(character) && !(blank && keep_lines)) {
            buffer_add(&safe, pending, (size_t)(at - pending));
            pending = at + length;
            if (blank) {
                buffer_add_char(&safe, ' ');
            } else if (length > 1) {
                buffer_printf(&safe, "\\u%04x", (unsigned)character);
            } else if (!text_starts_with(at, "\r\n")) {
                buffer_printf(&safe, "\\x%02x", (unsigned char)*at);
            }
        }
        at += length;
    }
    if (pending == text) {
        return text;
    }
    buffer_add_text(&safe, pending);
    return buffer_copy(arena, &safe);
}

const char *terminal_harmless(Arena *arena, const char *text) {
    return harmless(arena, text, false);
}

const char *terminal_harmless_lines(Arena *arena, const char *text) {
    return harmless(arena, text, true);
}

const char *cell_one_line(Arena *arena, const Cell *cell) {
    Formatted room;
    return terminal_harmless(arena, text_copy(arena, cell_for_people(cell, &room)));
}

/* How many bytes of the first line fit in `room` columns; `*used` gets their width. */
static size_t fitting(const char *text, size_t room, size_t *used) {
    const char *at = text;
    *used = 0;
    while (*at && *at != '\n') {
        int32_t character;
        size_t length = utf8_decode(at, &character);
        size_t width = character < 0x80 ? 1 : (size_t)utf8proc_charwidth(character);
        if (width > room - *used) {
            break;
        }
        *used += width;
        at += length;
    }
    return (size_t)(at - text);
}

size_t terminal_width(const char *text) {
    size_t width;
    fitting(text, SIZE_MAX, &width);
    return width;
}

const char *terminal_cut(Arena *arena, const char *text, size_t width) {
    size_t used;
    if (text[fitting(text, width, &used)] == '\0') {
        return text;
    }
    return width ? text_printf(arena, "%.*s…", (int)fitting(text, width - 1, &used), text) : "";
}

static bool is_between_backticks(const char *text, size_t place) {
    bool is_open = false;
    for (size_t i = 0; i < place; i++) {
        is_open ^= text[i] == '`';
    }
    return is_open;
}

static size_t line_length(const char *text, size_t width, bool split_words) {
    size_t used;
    size_t length = fitting(text, width < 2 ? 2 : width, &used);
    if (text[length] == '\0' || text[length] == '\n') {
        return length;
    }
    size_t indent = strspn(text, " ");
    size_t last = 0;
    for (size_t end = length; end > indent; end--) {
        if (text[end] == ' ' && text[end - 1] != ' ') {
            if (!is_between_backticks(text, end)) {
                return end;
            }
            last = last ? last : end;
        }
    }
    if (last) {
        return last;
    }
    return split_words ? length : indent + strcspn(text + indent, " \n");
}

StringList terminal_wrap(Arena *arena, const char *text, size_t width, bool split_words) {
    StringList lines = {0};
    do {
        size_t length = line_length(text, width, split_words);
        const char *line = text_copy_part(arena, text, length);
        LIST_ADD(arena, &lines, line);
        text += length + strspn(text + length, " ");
        text += *text == '\n';
    } while (*text);
    return lines;
}

void terminal_write(const Terminal *terminal, Tone tone, const char *text, FILE *out) {
    static const char *const codes[] = {
        [TONE_STRONG] = "1", [TONE_FAINT] = "2",     [TONE_GOOD] = "32",
        [TONE_BAD] = "31",   [TONE_DOUBTFUL] = "33",
    };
    if (terminal->colour && tone != TONE_PLAIN && *text) {
        fprintf(out, "\033[%sm%s\033[0m", codes[tone], text);
    } else {
        fputs(text, out);
    }
}

void terminal_remark(const Terminal *terminal, Tone tone, const char *heading, const char *text,
                     FILE *out) {
    SCOPED_ARENA(scratch);
    if (heading) {
        terminal_write(terminal, tone, heading, out);
        fputc(' ', out);
    }
    fputs(terminal_harmless_lines(&scratch, text), out);
    if (!text_ends_with(text, "\n")) {
        fputc('\n', out);
    }
}
