/* Profiles as sections of a page. Without a profile, a section shows people nothing. */
#ifndef PAGES_HOT_SPOTS_H
#define PAGES_HOT_SPOTS_H

#include "model/profile.h"
#include "model/run.h"
#include "render/document.h"

/* For people: the `most` hottest functions, with a flame graph and Amdahl curves in HTML. `goal` is
 * the overall speedup that is still wanted, or NaN. */
void hot_spots_table(Node *section, const Profile *profile, size_t most, double goal);
void warn_of_few_samples(Node *page, const Profile *profile);

/* For `compare`, under "hot_spots": the shares on both sides. Shares alone mislead, since when one
 * function shrinks every other share grows, so the runs' samples turn them into times. People see
 * only the pairs that cannot tell a change. */
void hot_spots_movement_section(Node *page, const Run *before, const Run *after,
                                const ProfilePairs *pairs);

#endif
