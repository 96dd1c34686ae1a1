/* Timelines in Chrome's trace event format, which Perfetto opens. */
#ifndef PAGES_TRACE_PAGE_H
#define PAGES_TRACE_PAGE_H

#include "model/profile.h"
#include "render/document.h"

/* Fills a JSON page that has nothing else. `before` is NULL for one side. */
void trace_page(Node *page, const ProfileList *before, const ProfileList *after);

#endif
