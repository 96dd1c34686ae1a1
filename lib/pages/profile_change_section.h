/* What moved between the profiles of two sides, for people. */
#ifndef PAGES_PROFILE_CHANGE_SECTION_H
#define PAGES_PROFILE_CHANGE_SECTION_H

#include "analysis/profile_change.h"
#include "render/document.h"

/* The totals, the `most` largest changes, and a picture in HTML. */
void profile_change_section(Node *section, const ProfileChange *change, size_t most);
/* To programs, it is a warning. */
void new_finding_line(Node *section, const char *prefix, const NewFinding *found);

#endif
