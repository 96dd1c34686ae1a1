/* The page of `amdahl`. */
#ifndef PAGES_AMDAHL_PAGE_H
#define PAGES_AMDAHL_PAGE_H

#include "model/experiment.h"
#include "render/document.h"
#include "stats/amdahl.h"

/* What the parts give overall, and their limit. For one part whose speedup is NaN, a table of
 * speedups. `overall` is NaN unless it was given. */
void amdahl_page(Node *page, const PartList *parts, double overall);

/* An empty plot, for curves of the overall speedup as a part gains from 1 to `highest`. */
Chart amdahl_chart(const char *title);
ChartSeries amdahl_curve(Arena *arena, const char *name, double fraction, double highest,
                         int points);
ChartSeries amdahl_cases_curve(Arena *arena, const char *name, const AmdahlCases *law,
                               double highest, int points);

#endif
