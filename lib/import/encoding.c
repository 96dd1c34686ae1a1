#include "import/encoding.h"

#include <stdint.h>
#include <utf8proc.h>

enum {
    BYTE_ORDER_MARK = 0xFEFF,
    REPLACEMENT = 0xFFFD,
    LONGEST_CHARACTER = 4,
};

/* Windows-1252 is Latin-1 but for the bytes from 0x80 to 0x9F. */
static const uint16_t windows_1252[32] = {
    0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
    0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
    0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178,
};

Decoder decoder_for(const char *bytes, size_t length) {
    const uint8_t *at = (const uint8_t *)bytes;
    if (length >= 2 && at[0] == 0xFF && at[1] == 0xFE) {
        return (Decoder){ENCODING_UTF16_LITTLE};
    }
    if (length >= 2 && at[0] == 0xFE && at[1] == 0xFF) {
        return (Decoder){ENCODING_UTF16_BIG};
    }
    /* With no mark, UTF-16 shows in the zero half of each ASCII character. */
    if (length >= 4 && at[0] && !at[1] && at[2] && !at[3]) {
        return (Decoder){ENCODING_UTF16_LITTLE};
    }
    if (length >= 4 && !at[0] && at[1] && !at[2] && at[3]) {
        return (Decoder){ENCODING_UTF16_BIG};
    }
    return (Decoder){ENCODING_UTF8};
}

static size_t next_utf8(const uint8_t *at, size_t length, int32_t *character) {
    utf8proc_ssize_t used = utf8proc_iterate(at, (utf8proc_ssize_t)length, character);
    if (used > 0) {
        return (size_t)used;
    }
    *character = at[0] >= 0x80 && at[0] < 0xA0 ? windows_1252[at[0] - 0x80] : at[0];
    return 1;
}

static int32_t utf16_unit(const uint8_t *at, Encoding encoding) {
    return encoding == ENCODING_UTF16_BIG ? at[0] << 8 | at[1] : at[1] << 8 | at[0];
}

static size_t next_utf16(const uint8_t *at, size_t length, Encoding encoding, int32_t *character) {
    *character = REPLACEMENT;
    if (length < 2) {
        return length;
    }
    int32_t first = utf16_unit(at, encoding);
    if (first < 0xD800 || first > 0xDFFF) {
        *character = first;
        return 2;
    }
    int32_t second = length >= 4 ? utf16_unit(at + 2, encoding) : 0;
    if (first > 0xDBFF || second < 0xDC00 || second > 0xDFFF) {
        return 2;
    }
    *character = 0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00);
    return 4;
}

static size_t plain_length(const uint8_t *at, size_t length) {
    size_t plain = 0;
    while (plain < length && at[plain] < 0x80 && at[plain] != '\r') {
        plain++;
    }
    return plain;
}

static void add_character(Decoder *decoder, int32_t character, Buffer *text) {
    bool ends_crlf = character == '\n' && decoder->after_return;
    decoder->after_return = character == '\r';
    if (!ends_crlf && character != BYTE_ORDER_MARK) {
        uint8_t encoded[LONGEST_CHARACTER];
        utf8proc_ssize_t size = utf8proc_encode_char(character == '\r' ? '\n' : character, encoded);
        buffer_add(text, encoded, (size_t)size);
    }
}

size_t decoder_run(Decoder *decoder, const char *bytes, size_t length, bool last, Buffer *text) {
    size_t used = 0;
    while (length - used >= (last ? 1 : LONGEST_CHARACTER)) {
        const uint8_t *at = (const uint8_t *)bytes + used;
        bool is_utf8 = decoder->encoding == ENCODING_UTF8;
        size_t plain = is_utf8 && !decoder->after_return ? plain_length(at, length - used) : 0;
        if (plain > 0) {
            buffer_add(text, at, plain);
            used += plain;
            continue;
        }
        int32_t character = 0;
        used += is_utf8 ? next_utf8(at, length - used, &character)
                        : next_utf16(at, length - used, decoder->encoding, &character);
        add_character(decoder, character, text);
    }
    return used;
}
