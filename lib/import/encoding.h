/* Turns text as people save it into UTF-8 with "\n" line ends, piece by piece. */
#ifndef IMPORT_ENCODING_H
#define IMPORT_ENCODING_H

#include "base/buffer.h"

#include <stdbool.h>

typedef enum {
    ENCODING_UTF8, /* in which a byte that is not UTF-8 is taken as Windows-1252 */
    ENCODING_UTF16_LITTLE,
    ENCODING_UTF16_BIG,
} Encoding;

typedef struct {
    Encoding encoding;
    bool after_return;
} Decoder;

/* Chooses by the first bytes of a file. */
Decoder decoder_for(const char *bytes, size_t length);
/* Appends the text, less any byte order marks, and returns how many bytes it used. Unless `last`,
 * it leaves the few at the end that may be half a character. */
size_t decoder_run(Decoder *decoder, const char *bytes, size_t length, bool last, Buffer *text);

#endif
