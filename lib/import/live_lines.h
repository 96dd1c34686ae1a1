/* Lines from bytes that arrive in pieces and may never end, in bounded memory. Encodings and line
 * ends are as for a Source. Colours and other escape sequences go, and a NUL becomes a space. */
#ifndef IMPORT_LIVE_LINES_H
#define IMPORT_LIVE_LINES_H

#include "import/encoding.h"

enum {
    LONGEST_LIVE_LINE = 16 << 10 /* a pattern can take the square of this to fail */
};

/* Zeroed but for `take` and its context, it is ready. */
typedef struct {
    /* The line ends in a NUL. It is NULL for one that is too long. Blank ones are passed over. */
    void (*take)(void *context, const char *line, size_t length);
    void *context;
    Decoder decoder;
    Buffer undecoded;
    Buffer text; /* the unfinished line */
    bool is_too_long;
} LiveLines;

int live_lines_add(LiveLines *lines, const char *bytes, size_t length, Error *error);
/* A last line that has no end is taken only if the input `is_whole`. */
int live_lines_end(LiveLines *lines, bool is_whole, Error *error);
void live_lines_release(LiveLines *lines);

#endif
