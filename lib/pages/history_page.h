#ifndef PAGES_HISTORY_PAGE_H
#define PAGES_HISTORY_PAGE_H

#include "notebook/history.h"
#include "render/document.h"

/* Of a history that has its findings. */
void history_page(Node *page, const History *history);

#endif
