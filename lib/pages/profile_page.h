/* The pages of `profile`, and the profiles of every kind within other pages. */
#ifndef PAGES_PROFILE_PAGE_H
#define PAGES_PROFILE_PAGE_H

#include "notebook/profiles.h"
#include "render/document.h"

typedef struct {
    size_t most; /* rows for people */
    bool shows_lines;
    double goal; /* the overall speedup that is still wanted, or NaN */
} ProfileView;

/* The keys of the first profile, and all of them under "cases". */
void profile_page(Node *page, const ProfileList *profiles, ProfileView view);
/* Likewise. The sides have profiles of the same cases and kinds, in the same order. */
void profile_pair_page(Node *page, const ProfiledSide *before, const ProfiledSide *after,
                       ProfileView view);

/* For `report` and `show`: the hot spots under "hot_spots", and the other kinds under "profiles".
 */
void profiles_section(Node *page, const ProfileList *profiles, double goal);
/* Under "profile_changes": what changed, in the pairs that can tell. */
void profile_changes_section(Node *page, const Run *before, const Run *after,
                             const ProfilePairs *pairs);

#endif
