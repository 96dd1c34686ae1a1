#include "import/encoding.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>
#include <utf8proc.h>

enum {
    LONGEST_CHARACTER = 4
};

/* With no mark, UTF-16 shows in the zero half of each ASCII character. */
Decoder decoder_for(const char *at, size_t length) {
    if (length >= 2 && memcmp(at, "\xFF\xFE", 2) == 0) {
        return (Decoder){"UTF-16LE", true};
    }
    if (length >= 2 && memcmp(at, "\xFE\xFF", 2) == 0) {
        return (Decoder){"UTF-16BE", true};
    }
    if (length >= 4 && !at[0] == !at[2] && !at[1] == !at[3] && !at[0] != !at[1]) {
        return (Decoder){at[0] ? "UTF-16LE" : "UTF-16BE", true};
    }
    return (Decoder){"WINDOWS-1252"};
}

static size_t utf8_length(const char *bytes, size_t length) {
    const uint8_t *at = (const uint8_t *)bytes;
    size_t valid = 0;
    for (utf8proc_ssize_t size = 0; valid < length && size >= 0;) {
        int32_t character = 0;
        size = at[valid] < 0x80
                   ? 1
                   : utf8proc_iterate(at + valid, (utf8proc_ssize_t)(length - valid), &character);
        valid += size > 0 ? (size_t)size : 0;
    }
    return valid;
}

/* Converts as many bytes as it can, or else replaces one unit. Returns how many it used. */
static size_t convert(iconv_t converter, const char *bytes, size_t length, Buffer *text) {
    char converted[4096];
    char *from = (char *)(uintptr_t)bytes; /* NOLINT(performance-no-int-to-ptr): iconv only reads */
    char *to = converted;
    size_t left = length;
    size_t room = sizeof converted;
    iconv(converter, &from, &left, &to, &room);
    if (left == length) {
        buffer_add_text(text, "\uFFFD");
        return length < 2 ? length : 2;
    }
    buffer_add(text, converted, sizeof converted - room);
    return length - left;
}

/* From `start` on: every line end becomes "\n", and byte order marks go. */
static void tidy(Decoder *decoder, Buffer *text, size_t start) {
    char *kept = text->data + start;
    size_t length = text->length - start;
    if (!decoder->after_return && !memchr(kept, '\r', length) && !memchr(kept, '\xEF', length)) {
        return;
    }
    for (const char *at = kept, *end = text->data + text->length; at < end; at++) {
        bool ends_crlf = *at == '\n' && decoder->after_return;
        decoder->after_return = *at == '\r';
        if (*at == '\xEF' && strncmp(at, "\uFEFF", 3) == 0) {
            at += 2;
        } else if (!ends_crlf) {
            *kept++ = (char)(*at == '\r' ? '\n' : *at);
        }
    }
    buffer_truncate(text, (size_t)(kept - text->data));
}

ssize_t decoder_run(Decoder *decoder, const char *bytes, size_t length, bool last, Buffer *text) {
    iconv_t converter = NULL;
    size_t start = text->length;
    size_t used = 0;
    buffer_add_text(text, "");
    while (length - used >= (last ? 1 : LONGEST_CHARACTER)) {
        size_t valid = decoder->is_whole_file ? 0 : utf8_length(bytes + used, length - used);
        buffer_add(text, bytes + used, valid);
        used += valid;
        if (valid > 0) {
            continue;
        }
        if (!converter && (intptr_t)(converter = iconv_open("UTF-8", decoder->encoding)) == -1) {
            return -1;
        }
        used += convert(converter, bytes + used, decoder->is_whole_file ? length - used : 1, text);
    }
    if (converter) {
        iconv_close(converter);
    }
    tidy(decoder, text, start);
    return (ssize_t)used;
}
