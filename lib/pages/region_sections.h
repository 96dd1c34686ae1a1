/* Regions as sections of a page, under "regions". Without regions, people are shown nothing. */
#ifndef ANALYSIS_REGION_SECTIONS_H
#define ANALYSIS_REGION_SECTIONS_H

#include "analysis/comparison.h"
#include "model/run.h"
#include "render/document.h"

/* For `run` and `show`: each region's median time, calls and share of its case. */
void regions_section(Node *page, const Run *run);
/* For a comparison: each region before and after, judged as the cases are. */
void regions_comparison_section(Node *page, const Comparison *comparison);
/* The same, but people see only loops and the regions that take 5% or more on either side. */
void regions_comparison_brief_section(Node *page, const Comparison *comparison);

#endif
