/* What the writers of text, Markdown, HTML and SVG share. */
#ifndef RENDER_MARKUP_H
#define RENDER_MARKUP_H

#include "render/cell.h"
#include "render/node.h"

/* Any text as HTML, fit for an element or a quoted attribute. Line breaks and tabs are kept. */
void markup_write(const char *text, FILE *out);
/* The CSS class of a tone; "" for the plain one. */
const char *markup_class(Tone tone);
/* Warnings follow a page's opening: this many of its blocks. */
size_t markup_opening(const NodeList *blocks);
/* Of a heading, from 2 for a section of the root. */
int markup_heading_level(size_t depth);

/* Tells what each line of a unified diff is, for colouring it. Starts zeroed. */
typedef struct {
    bool in_hunk;
} PatchReader;

bool patch_recognise(const char *text);
/* Added lines are good, removed ones bad, hunk headers faint and file headers strong. */
Tone patch_line_tone(PatchReader *reader, const char *line);

#endif
