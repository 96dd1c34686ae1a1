/* Regions, and the counters of an imported run, as sections of a page under "regions" and
 * "counters". Without any, people are shown nothing. */
#ifndef PAGES_SERIES_SECTIONS_H
#define PAGES_SERIES_SECTIONS_H

#include "analysis/comparison.h"
#include "render/document.h"

/* For `run` and `show`: each region's median time, calls and share of its case. */
void regions_section(Node *page, const Run *run);
/* For a comparison: each region before and after. People see only loops, and the regions that take
 * `least_share` or more on either side. */
void regions_comparison_section(Node *page, const Comparison *comparison, double least_share);

/* The median of each counter of each case. */
void counters_section(Node *page, const Run *run);
/* Those that both sides have, before and after. They get no verdict. */
void counters_comparison_section(Node *page, const Comparison *comparison);

#endif
