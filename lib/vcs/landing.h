/* The commit that a change became, found by its contents, so that it may have been rebased,
 * squashed, or committed together with other changes. All of this uses the git program. */
#ifndef VCS_LANDING_H
#define VCS_LANDING_H

#include "vcs/vcs.h"

typedef struct {
    const char *before; /* these two are commits or trees of this repository */
    const char *after;
    const char *since;   /* a commit that is older than the change, or NULL */
    StringList optional; /* files that a commit may lack, unless the change is to no others */
} Change;

typedef enum {
    REACH_HEAD,
    REACH_BRANCHES, /* HEAD, and every branch and tag, remote ones too */
} Reach;

/* The first commit within reach that holds the whole change while its parent does not, or NULL. */
int vcs_find_landing(Repo *repo, Arena *arena, const Change *change, Reach reach,
                     const char **commit, Error *error);
/* False for a commit that the repository lacks. */
bool vcs_reaches(Repo *repo, Reach reach, const char *commit);

#endif
