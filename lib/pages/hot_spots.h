/* Profiles as sections of a page. Without a profile, a section shows people nothing. */
#ifndef PAGES_HOT_SPOTS_H
#define PAGES_HOT_SPOTS_H

#include "model/profile.h"
#include "model/run.h"
#include "render/document.h"

/* For `report` and `show`, under "hot_spots": each case's few hottest functions, with their Amdahl
 * curves in HTML. `goal` is the overall speedup that is still wanted, or NaN. */
void hot_spots_section(Node *page, const ProfileList *profiles, double goal);
/* In its place for a run without a profile: the largest regions and their curves. HTML only. */
void hot_regions_section(Node *page, const Run *run, double goal);

/* The page of `profile`: "functions" of the first profile, and all of them under "cases". People
 * see the `most` hottest functions of each. */
void hot_spots_page(Node *page, const ProfileList *profiles, size_t most, double goal);

#endif
