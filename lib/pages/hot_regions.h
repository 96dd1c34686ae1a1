/* The hot spots of a run that has no profile. */
#ifndef PAGES_HOT_REGIONS_H
#define PAGES_HOT_REGIONS_H

#include "model/run.h"
#include "render/document.h"

/* Its largest regions and their Amdahl curves, in HTML only. `goal` is the overall speedup that is
 * still wanted, or NaN. */
void hot_regions_section(Node *page, const Run *run, double goal);

#endif
