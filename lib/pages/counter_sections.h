/* An imported run's counters as sections of a page, under "counters". Without any, people are shown
 * nothing. */
#ifndef PAGES_COUNTER_SECTIONS_H
#define PAGES_COUNTER_SECTIONS_H

#include "analysis/comparison.h"
#include "render/document.h"

/* The median of each counter of each case. */
void counters_section(Node *page, const Run *run);
/* Those that both sides have, before and after. They get no verdict. */
void counters_comparison_section(Node *page, const Comparison *comparison);

#endif
