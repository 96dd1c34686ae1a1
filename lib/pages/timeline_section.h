/* A profile's spans: the stalls and regions for people, and a picture in HTML. */
#ifndef PAGES_TIMELINE_SECTION_H
#define PAGES_TIMELINE_SECTION_H

#include "model/profile.h"
#include "render/document.h"

/* People see the `most` largest regions. */
void timeline_section(Node *section, const Profile *profile, size_t most);
/* Both sides on one scale. */
void timeline_change_section(Node *section, const Profile *before, const Profile *after,
                             size_t most);
/* For programs: "spans", "dropped_spans" and "stalls". Nothing for a profile without spans. */
void timeline_fields(Node *object, const Profile *profile);
/* Makes the spans the page's CSV. `before` is NULL for one side. */
void timeline_csv(Node *page, const ProfileList *before, const ProfileList *after);

#endif
