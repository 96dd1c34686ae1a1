/* Profiles for programs: JSON and CSV. */
#ifndef PAGES_PROFILE_FIELDS_H
#define PAGES_PROFILE_FIELDS_H

#include "analysis/profile_change.h"
#include "render/document.h"

/* With the `most` hottest functions. SIZE_MAX gives all, and the lines and spans too. */
void profile_fields(Node *object, const Profile *profile, size_t most);
/* Those of the later profile, with what changed, and the earlier one under "before". With a limit,
 * the functions are those that changed most. */
void profile_change_fields(Node *object, const ProfileChange *change, size_t most);
/* These make the functions the page's CSV. */
void profiles_csv(Node *page, const ProfileList *profiles);
void profile_changes_csv(Node *page, const ProfileChange *changes, size_t count);

#endif
