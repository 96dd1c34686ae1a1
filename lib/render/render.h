/* A document as bytes. Renderers stream, and leave write errors in the stream for ferror. */
#ifndef RENDER_RENDER_H
#define RENDER_RENDER_H

#include "render/document.h"
#include "render/terminal.h"

extern const char *const format_names[FORMAT_COUNT];

void render_document(const Node *page, const Terminal *terminal, FILE *out);
/* The warnings alone, as they go to standard error. */
void render_warnings(const Node *page, const Terminal *terminal, FILE *out);

#endif
