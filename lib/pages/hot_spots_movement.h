/* Shares alone mislead: when one function shrinks, every other share grows. So each share is also
 * shown as an amount. */
#ifndef PAGES_HOT_SPOTS_MOVEMENT_H
#define PAGES_HOT_SPOTS_MOVEMENT_H

#include "model/profile.h"
#include "model/run.h"
#include "render/document.h"

/* For `compare`, under "hot_spots": how the shares moved in the cases that have a profile on both
 * sides. The runs, with their samples, turn shares into times. */
void hot_spots_movement_section(Node *page, const Run *before, const ProfileList *before_profiles,
                                const Run *after, const ProfileList *after_profiles);

#endif
