/* The parts of a prediction by Amdahl's law, on a page. */
#ifndef PAGES_PART_SECTIONS_H
#define PAGES_PART_SECTIONS_H

#include "analysis/projection.h"
#include "render/document.h"

/* What a sentence calls them: "parse", "the part" or "the parts together". */
const char *parts_name(const PartList *parts);
/* "45%", or "10% to 90%" where the cases differ. */
const char *parts_share_words(Arena *arena, const Projection *projection);
/* An experiment's parts with the source of their shares ("parts" in JSON). Nothing without. */
void parts_section(Node *page, const PartList *parts);
/* What the parts must really have gained, given the overall speedup of the `judged` cases
 * ("implied" in JSON). Warns `too-good` when the interval lies beyond Amdahl's limit. Nothing
 * without parts or a speedup. */
void parts_implied_section(Node *page, const PartList *parts, const CaseGainList *judged,
                           Estimate overall);

#endif
