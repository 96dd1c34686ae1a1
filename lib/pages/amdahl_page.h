/* The page of `amdahl`. */
#ifndef ANALYSIS_AMDAHL_PAGE_H
#define ANALYSIS_AMDAHL_PAGE_H

#include "model/experiment.h"
#include "render/document.h"

/* Fills in the fraction or the speedup, whichever is NaN, so that the whole gains `overall`. Where
 * nothing would, the error (ERROR_USAGE) explains why. */
int amdahl_solve(Part *part, double overall, Error *error);
/* What the parts give overall, and their limit. For one part whose speedup is NaN, a table of
 * speedups. `overall` is NaN unless it was given. */
void amdahl_page(Node *page, const PartList *parts, double overall);

#endif
