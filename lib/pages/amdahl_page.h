/* The page of `amdahl`. */
#ifndef PAGES_AMDAHL_PAGE_H
#define PAGES_AMDAHL_PAGE_H

#include "model/experiment.h"
#include "render/document.h"

/* What the parts give overall, and their limit. For one part whose speedup is NaN, a table of
 * speedups. `overall` is NaN unless it was given. */
void amdahl_page(Node *page, const PartList *parts, double overall);

/* The overall speedup as each of the first parts gains. `goal` is the one that is wanted, or NaN.
 */
void amdahl_parts_chart(Node *section, const PartList *parts, double goal);

#endif
