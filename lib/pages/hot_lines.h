/* A profile's lines of source. */
#ifndef PAGES_HOT_LINES_H
#define PAGES_HOT_LINES_H

#include "model/profile.h"
#include "render/document.h"

/* For people: the `most` hottest, under a heading that starts with `side`, which may be "". */
void hot_lines_section(Node *section, const char *side, const Profile *profile, size_t most);
/* For programs: "lines". */
void hot_lines_fields(Node *object, const Profile *profile);
/* Makes the lines the page's CSV. `before` is NULL for one side. */
void hot_lines_csv(Node *page, const ProfileList *before, const ProfileList *after);

#endif
