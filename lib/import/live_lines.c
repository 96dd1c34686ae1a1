#include "import/live_lines.h"

#include <string.h>

/* Of ECMA-48: a control sequence, a string such as a title or a link, or a short escape. */
static const char *skip_escape(const char *at, const char *end) {
    if (++at < end && *at == ']') {
        while (at < end && *at != '\a' && *at != '\033') {
            at++;
        }
        return at < end && *at == '\a' ? at + 1 : at;
    }
    bool is_sequence = at < end && *at == '[';
    at += is_sequence;
    while (at < end && *at >= ' ' && *at <= (is_sequence ? '?' : '/')) {
        at++;
    }
    return at < end ? at + 1 : end;
}

/* In place; returns the new length. */
static size_t make_plain(char *line, size_t length) {
    char *kept = line;
    for (const char *at = line, *end = line + length; at < end;) {
        if (*at == '\033') {
            at = skip_escape(at, end);
        } else {
            *kept++ = (char)(*at ? *at : ' ');
            at++;
        }
    }
    *kept = '\0';
    return (size_t)(kept - line);
}

static void finish_line(LiveLines *lines, char *line, size_t length) {
    if (lines->is_too_long || length > LONGEST_LIVE_LINE) {
        lines->is_too_long = false;
        lines->take(lines->context, NULL, 0);
        return;
    }
    line[length] = '\0';
    if (strchrnul(line, '\033') < line + length) {
        length = make_plain(line, length);
    }
    if (length > 0 && ((*line != ' ' && *line != '\t') || strspn(line, " \t") < length)) {
        lines->take(lines->context, line, length);
    }
}

static void drop_start(Buffer *buffer, size_t length) {
    memmove(buffer->data, buffer->data + length, buffer->length - length);
    buffer_truncate(buffer, buffer->length - length);
}

static int decode(LiveLines *lines, bool is_last, Error *error) {
    Buffer *bytes = &lines->undecoded;
    Buffer *text = &lines->text;
    /* A short line must not wait for the next. */
    bool ends_line = !lines->decoder.is_whole_file && bytes->length > 0 &&
                     bytes->data[bytes->length - 1] == '\n';
    if (bytes->length == 0 || (bytes->length < 4 && !is_last && !ends_line)) {
        return 0;
    }
    if (!lines->decoder.encoding) {
        if (strncmp(bytes->data, "\x1F\x8B", 2) == 0) {
            error_set(error, ERROR_SYSTEM, "the input is compressed");
            return FAIL_HINT(error, "pipe it through zcat");
        }
        lines->decoder = decoder_for(bytes->data, bytes->length);
        ends_line &= !lines->decoder.is_whole_file;
    }
    ssize_t used =
        decoder_run(&lines->decoder, bytes->data, bytes->length, is_last || ends_line, text);
    if (used < 0) {
        return FAIL_ERRNO(error, "cannot convert the input from %s", lines->decoder.encoding);
    }
    drop_start(bytes, (size_t)used);
    size_t start = 0;
    for (char *end; (end = memchr(text->data + start, '\n', text->length - start));) {
        finish_line(lines, text->data + start, (size_t)(end - text->data) - start);
        start = (size_t)(end - text->data) + 1;
    }
    lines->is_too_long |= text->length - start > LONGEST_LIVE_LINE;
    drop_start(text, lines->is_too_long ? text->length : start);
    return 0;
}

int live_lines_add(LiveLines *lines, const char *bytes, size_t length, Error *error) {
    buffer_add(&lines->undecoded, bytes, length);
    return decode(lines, false, error);
}

int live_lines_end(LiveLines *lines, bool is_whole, Error *error) {
    TRY(decode(lines, true, error));
    if (is_whole && (lines->text.length > 0 || lines->is_too_long)) {
        finish_line(lines, lines->text.data, lines->text.length);
    }
    return 0;
}

void live_lines_release(LiveLines *lines) {
    buffer_release(&lines->undecoded);
    buffer_release(&lines->text);
}
