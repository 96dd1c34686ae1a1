/* The result of `check` as a page. */
#ifndef PAGES_GATE_PAGE_H
#define PAGES_GATE_PAGE_H

#include "analysis/gate.h"
#include "render/document.h"

/* The verdict first, so that the Markdown reads as a comment on a pull request. */
void gate_page(Node *page, const Gate *gate);

#endif
