#ifndef PAGES_REPORT_PAGE_H
#define PAGES_REPORT_PAGE_H

#include "notebook/outgoing.h"
#include "render/document.h"

/* The report on one benchmark, with a summary of the others unless the user named it; `of_all` has
 * them in full. */
int page_report(Outgoing *outgoing, Node *page, const char *benchmark, bool of_all, Error *error);

#endif
