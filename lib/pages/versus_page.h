/* The commands of one `versus` as a page. All that is given must live as long as the page. */
#ifndef PAGES_VERSUS_PAGE_H
#define PAGES_VERSUS_PAGE_H

#include "analysis/comparison.h"
#include "render/document.h"

typedef LIST(Comparison *) ComparisonList;

/* One comparison for each command after the first, each against the first. */
void versus_page(Node *page, const ComparisonList *comparisons);

#endif
