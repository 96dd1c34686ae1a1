/* The commits of a range, along first parents. Uses the git program. */
#ifndef VCS_RANGE_H
#define VCS_RANGE_H

#include "model/commit.h"
#include "vcs/vcs.h"

/* The range is A..B or A...B, where an end that is left out is HEAD; or one revision, for all that
 * leads to it. Gives at least two commits, oldest first: those of the range, after the parent of
 * the first of them if it has one. An empty or unrelated range is ERROR_USAGE, and so is one that a
 * shallow clone cuts short. */
int vcs_list_range(Repo *repo, Arena *arena, const char *typed, CommitList *commits, Error *error);

#endif
