#ifndef VCS_GRAFT_H
#define VCS_GRAFT_H

#include "vcs/vcs.h"

/* Makes `code` a snapshot that has these files and folders as `from` has them, and all else as it
 * was.
 */
int vcs_graft(Repo *repo, Arena *arena, const Code *from, const StringList *paths, Code *code,
              Error *error);
/* Adds the mode, id and path of each file that the code has at or below these paths. */
int vcs_list_entries(Repo *repo, Arena *arena, const Code *code, const StringList *paths,
                     StringList *entries, Error *error);

#endif
