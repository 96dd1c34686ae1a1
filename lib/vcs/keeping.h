/* What keeps snapshots from `git gc`. Each gets a ref at once. Since `git fetch` reads every ref
 * and its commit, many such refs are folded into one, whose commit has the snapshots as ancestors.
 */
#ifndef VCS_KEEPING_H
#define VCS_KEEPING_H

#include "vcs/vcs.h"

int repo_keep(Repo *repo, const char *commit, Error *error);
int repo_keep_all(Repo *repo, const StringList *commits, Error *error);
/* Folds the refs if there are many, but for that of `spared`, which may be NULL. Where it cannot,
 * they stay as they are. */
void vcs_fold_snapshots(Repo *repo, const char *spared);

#endif
