/* Regions as sections of a page, under "regions". Without regions, people are shown nothing. */
#ifndef PAGES_REGION_SECTIONS_H
#define PAGES_REGION_SECTIONS_H

#include "analysis/comparison.h"
#include "render/document.h"

/* For `run` and `show`: each region's median time, calls and share of its case. */
void regions_section(Node *page, const Run *run);
/* For a comparison: each region before and after. People see only loops, and the regions that take
 * `least_share` or more on either side. */
void regions_comparison_section(Node *page, const Comparison *comparison, double least_share);

#endif
