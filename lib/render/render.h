/* A document as bytes. Renderers stream, and leave write errors in the stream for ferror. */
#ifndef RENDER_RENDER_H
#define RENDER_RENDER_H

#include "render/document.h"
#include "render/terminal.h"

typedef enum {
    FORMAT_TEXT,
    FORMAT_MARKDOWN,
    FORMAT_JSON,
    FORMAT_CSV,
    FORMAT_HTML,
    FORMAT_COUNT,
} Format;

extern const char *const format_names[FORMAT_COUNT];

/* Text unless set. Set it before the document is filled, for doc_wants. */
void doc_set_format(Document *document, Format format);
void render_document(const Document *document, const Terminal *terminal, FILE *out);
/* The warnings alone, as they go to standard error. */
void render_warnings(const Document *document, const Terminal *terminal, FILE *out);

#endif
