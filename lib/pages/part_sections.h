/* The parts of a prediction by Amdahl's law, on a page. */
#ifndef PAGES_PART_SECTIONS_H
#define PAGES_PART_SECTIONS_H

#include "model/experiment.h"
#include "render/document.h"
#include "stats/estimate.h"

/* What a sentence calls them: "parse", "the part" or "the parts together". */
const char *parts_name(const PartList *parts);
/* An experiment's parts with the source of their shares ("parts" in JSON). Nothing without. */
void parts_section(Node *page, const PartList *parts);
/* What the parts must really have gained, given the measured overall speedup and its interval
 * ("implied" in JSON). Warns `too-good` when the interval lies beyond Amdahl's limit. Nothing
 * without parts or a speedup. */
void parts_implied_section(Node *page, const PartList *parts, Estimate overall);

#endif
