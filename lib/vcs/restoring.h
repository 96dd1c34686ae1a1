/* The one operation that changes the user's files. It leaves the index and HEAD alone. */
#ifndef VCS_RESTORING_H
#define VCS_RESTORING_H

#include "vcs/vcs.h"

/* Turns the work tree from the snapshot `from`, which it must be, into `to`. git changes all of the
 * files that differ or none, and overwrites no file that `from` lacks. */
int vcs_restore(Repo *repo, const Code *from, const Code *to, Error *error);
/* The shell command that does the same, from any folder. */
const char *vcs_restore_command(const Repo *repo, Arena *arena, const Code *from, const Code *to);

#endif
