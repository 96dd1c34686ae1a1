/* Predictions by Amdahl's law, and what a measurement says of them. */
#ifndef ANALYSIS_PROJECTION_H
#define ANALYSIS_PROJECTION_H

#include "model/experiment.h"
#include "render/document.h"

/* The share of the time that the parts take together. */
double parts_fraction(const PartList *parts);
/* The speedup of the parts, taken as one. */
double parts_speedup(const PartList *parts);
/* The overall speedup when each part gains its own. */
double parts_overall(const PartList *parts);
/* What a sentence calls them: "parse", "the part" or "the parts together". */
const char *parts_name(const PartList *parts);

/* An experiment's parts with the source of their shares ("parts" in JSON). Nothing without parts.
 */
void parts_section(Node *page, const PartList *parts);
/* What the parts must really have gained, given the measured overall speedup and its interval
 * ("implied" in JSON). Warns `too-good` when the interval lies beyond Amdahl's limit. Nothing
 * without parts or a speedup. */
void parts_implied_section(Node *page, const PartList *parts, double speedup, double low,
                           double high);

#endif
