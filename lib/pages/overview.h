/* Several benchmarks in one table. */
#ifndef PAGES_OVERVIEW_H
#define PAGES_OVERVIEW_H

#include "analysis/standing.h"
#include "render/document.h"

/* "benchmarks" and their "geometric_mean". `only` names the one that the rest of the page is about,
 * or is NULL. */
void overview_section(Node *page, const OverviewList *benchmarks, const char *only);

#endif
