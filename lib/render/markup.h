/* What the Markdown, HTML and SVG writers share. */
#ifndef RENDER_MARKUP_H
#define RENDER_MARKUP_H

#include "render/node.h"

/* Any text as HTML, fit for an element or a quoted attribute. Line breaks and tabs are kept. */
void markup_write(const char *text, FILE *out);
/* The CSS class of a tone; "" for the plain one. */
const char *markup_class(Tone tone);
/* Warnings follow a page's opening: this many of its blocks. */
size_t markup_opening(const NodeList *blocks);
/* Of a heading, from 2 for a section of the root. */
int markup_heading_level(size_t depth);

#endif
