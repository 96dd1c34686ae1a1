/* What the parts of the text renderer share. */
#ifndef RENDER_TEXT_PAGE_H
#define RENDER_TEXT_PAGE_H

#include "render/node.h"

enum {
    TEXT_GAP = 2, /* between columns, and for each level of indentation */
};

typedef struct {
    FILE *out;
    const Terminal *terminal;
    bool started;
    bool wants_blank; /* before the next line, if one comes */
} TextPage;

void text_page_start_line(TextPage *page, size_t indent);
/* A label and its value, which is wrapped on a terminal. Both are harmless already. */
void text_page_pair(TextPage *page, size_t indent, const char *label, size_t label_width, Tone tone,
                    const char *value);
void text_page_table(TextPage *page, size_t indent, const Node *table);

#endif
