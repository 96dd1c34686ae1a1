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

/* Shares alone mislead: when one function shrinks, every other share grows. So each share is also
 * shown as an amount.
 * For `compare`, under "hot_spots": how the shares moved in the cases that have a profile on both
 * sides. The runs, with their samples, turn shares into times. */
void hot_spots_movement_section(Node *page, const Run *before, const ProfileList *before_profiles,
                                const Run *after, const ProfileList *after_profiles);

#endif
