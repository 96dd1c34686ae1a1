/* A profile's lines of source. */
#ifndef PAGES_HOT_LINES_H
#define PAGES_HOT_LINES_H

#include "analysis/profile_change.h"
#include "render/document.h"

/* For people: the `most` hottest, under a heading that starts with `side`, which may be "". */
void hot_lines_section(Node *section, const char *side, const Profile *profile, size_t most);
/* For people: those whose cost changed most; nothing where that cannot be told. */
void line_changes_section(Node *section, const ProfileChange *change, size_t most);
/* For programs: "lines". */
void hot_lines_fields(Node *object, const Profile *profile);
/* Makes the lines the page's CSV. `before` is NULL for one side. */
void hot_lines_csv(Node *page, const ProfileList *before, const ProfileList *after);

#endif
