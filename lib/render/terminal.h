/* Text for a terminal: how wide it is, and how to keep it from moving the cursor. */
#ifndef RENDER_TERMINAL_H
#define RENDER_TERMINAL_H

#include "render/cell.h"

/* A zeroed Terminal is a pipe or a file. */
typedef struct {
    bool interactive;
    bool colour;
    size_t columns; /* 0 when there is no limit */
} Terminal;

/* What is behind a descriptor now. COLUMNS, NO_COLOR and TERM=dumb are honoured. */
Terminal terminal_of(int fd);
/* Where prose is wrapped: at the terminal's edge, and at 100 columns at the latest. */
size_t terminal_prose_width(const Terminal *terminal);

/* One line of valid UTF-8: breaks and tabs become spaces, and other harm an escape like "\x1b". */
const char *terminal_harmless(Arena *arena, const char *text);
/* Likewise, but keeps line breaks and tabs. */
const char *terminal_harmless_lines(Arena *arena, const char *text);
/* The cell as people read it, as one harmless line. */
const char *cell_one_line(Arena *arena, const Cell *cell);

/* These take harmless text. */
size_t terminal_width(const char *text);
/* Ends in "…" where the text is wider than `width`. */
const char *terminal_cut(Arena *arena, const char *text, size_t width);
/* Breaks at line breaks and spaces, if possible not between backticks. A word wider than `width` is
 * split only with `split_words`. */
StringList terminal_wrap(Arena *arena, const char *text, size_t width, bool split_words);

void terminal_write(const Terminal *terminal, Tone tone, const char *text, FILE *out);
/* "heading text" and a line break, with any text made harmless. `heading` may be NULL. */
void terminal_remark(const Terminal *terminal, Tone tone, const char *heading, const char *text,
                     FILE *out);

#endif
