/* Objects and refs of benchbook's own, many at a time, through the git program. For vcs/ alone. */
#ifndef VCS_OBJECTS_H
#define VCS_OBJECTS_H

#include "vcs/git_call.h"

/* Ids come from notebooks and remotes, which may be another person's: none may read as an option.
 */
bool is_object_id(const char *text);

/* The lines that git prints, given these lines; `input` may be NULL. */
int repo_git_lines(const Repo *repo, Arena *arena, GitCall call, const StringList *input,
                   StringList *lines, Error *error);
/* For each id, that of the "commit" or "tree" that it leads to, or NULL. */
int repo_peel_all(const Repo *repo, Arena *arena, const StringList *ids, const char *type,
                  StringList *peeled, Error *error);
/* Stores each file as an object of that type, byte for byte. */
int repo_write_files(const Repo *repo, Arena *arena, const StringList *paths, const char *type,
                     StringList *ids, Error *error);
/* `entries` are lines as from `git ls-tree`. */
int repo_write_tree(const Repo *repo, Arena *arena, const StringList *entries, const char **tree,
                    Error *error);

/* A commit by benchbook. */
typedef struct {
    const char *tree;
    StringList parents;
    const char *time; /* seconds since 1970 */
    const char *subject;
} OwnCommit;

const char *own_commit_text(Arena *arena, const OwnCommit *commit);
int repo_write_commit(const Repo *repo, Arena *arena, const OwnCommit *commit, const char **id,
                      Error *error);
/* Lines for `git update-ref --stdin`, all carried out or none. */
int repo_update_refs(const Repo *repo, const StringList *orders, Error *error);

#endif
