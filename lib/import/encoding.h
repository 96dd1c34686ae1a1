/* Turns text as people save it into UTF-8 with "\n" line ends, piece by piece. */
#ifndef IMPORT_ENCODING_H
#define IMPORT_ENCODING_H

#include "base/buffer.h"

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    const char *encoding; /* iconv's name for it */
    bool is_whole_file;   /* else it is only that of the bytes that are not UTF-8 */
    bool after_return;
} Decoder;

/* Chooses by the first bytes of a file. */
Decoder decoder_for(const char *at, size_t length);
/* Appends the text, less any byte order marks, and returns how many bytes it used. Unless `last`,
 * it leaves the few at the end that may be half a character. -1 and errno when iconv fails. */
ssize_t decoder_run(Decoder *decoder, const char *bytes, size_t length, bool last, Buffer *text);

#endif
