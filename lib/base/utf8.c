#include "base/utf8.h"

#include <string.h>
#include <utf8proc.h>

size_t utf8_decode(const char *text, int32_t *character) {
    if ((unsigned char)*text < 0x80) {
        *character = (unsigned char)*text;
        return 1;
    }
    utf8proc_ssize_t length =
        utf8proc_iterate((const uint8_t *)text, (utf8proc_ssize_t)strnlen(text, 4), character);
    if (length <= 0) {
        *character = -1;
        return 1;
    }
    return (size_t)length;
}

bool utf8_is_harmful(int32_t character) {
    bool control = character < 0x20 || (character >= 0x7f && character <= 0x9f);
    bool direction_mark = character == 0x61c || character == 0x200e || character == 0x200f;
    bool separator_or_override = character >= 0x2028 && character <= 0x202e;
    bool isolate = character >= 0x2066 && character <= 0x2069;
    return control || direction_mark || separator_or_override || isolate;
}

void json_add_string(Buffer *out, const char *text) {
    const char *pending = text;
    buffer_add_char(out, '"');
    for (size_t length; *text; text += length) {
        length = 1;
        if (*text > '"' && *text < 0x7f && *text != '\\') {
            continue; /* nearly all of an export */
        }
        int32_t character;
        length = utf8_decode(text, &character);
        if (character != '"' && character != '\\' && !utf8_is_harmful(character)) {
            continue;
        }
        buffer_add(out, pending, (size_t)(text - pending));
        pending = text + length;
        if (character == '\n' || character == '\t') {
            buffer_add_text(out, character == '\n' ? "\\n" : "\\t");
        } else if (utf8_is_harmful(character)) {
            buffer_printf(out, "\\u%04x", character < 0 ? 0xfffdU : (unsigned)character);
        } else {
            buffer_printf(out, "\\%c", character);
        }
    }
    buffer_add(out, pending, (size_t)(text - pending));
    buffer_add_char(out, '"');
}
