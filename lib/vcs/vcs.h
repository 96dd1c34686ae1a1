/* The user's git repository. Nothing here changes its work tree, index, HEAD or stash: only objects
 * and refs under refs/benchbook/ are added. Paths in lists are from the top of the work tree. */
#ifndef VCS_VCS_H
#define VCS_VCS_H

#include "base/buffer.h"
#include "model/provenance.h"

typedef struct Repo Repo;

/* The repository around `folder`, or NULL. Cheap: libgit2 is started only when it is needed. */
Repo *vcs_open(const char *folder);
void vcs_close(Repo **repo);
/* Absolute, with links resolved. The first is NULL for a bare repository. */
const char *vcs_work_tree(const Repo *repo);
const char *vcs_common_dir(const Repo *repo);
bool vcs_is_shallow(const Repo *repo);

/* user.name, else $GIT_AUTHOR_NAME, else NULL. `repo` may be NULL. */
const char *vcs_author(Repo *repo, Arena *arena);

/* Which untracked files stay out of a snapshot, beside the ignored and the too large. */
typedef struct {
    bool without_compiled; /* executables, objects, libraries and bytecode */
    StringList left_out;   /* files or folders */
} SnapshotRules;

/* Records the work tree as it is. It cannot fail: what is unknown stays NULL and `remark` says why.
 * Equal work trees on one commit give equal snapshots. `untracked`, if not NULL, gets every
 * untracked file that is not ignored, whether taken or left out. */
void vcs_capture(Repo *repo, Arena *arena, const SnapshotRules *rules, Code *code,
                 StringList *untracked);
/* Gives the snapshot a ref, so that it survives amend, rebase and gc. */
int vcs_keep(Repo *repo, const Code *code, Error *error);
/* Makes and keeps the snapshot of the code's tree on its commit. It is the same in every clone. */
int vcs_make_snapshot(Repo *repo, Arena *arena, Code *code, Error *error);
/* A git revision as clean code. `A...B` is the merge base, as in git diff. A missing branch falls
 * back to origin/NAME; an unknown revision is ERROR_USAGE, with the command that would fetch it as
 * the hint. */
int vcs_resolve(Repo *repo, Arena *arena, const char *revision, Code *code, Error *error);
/* Where clean code is itself a snapshot, as when its id was typed as a revision, makes `commit` the
 * one that it was taken on. */
int vcs_see_through(Repo *repo, Arena *arena, Code *code, Error *error);
/* Whether this repository holds the commit; a run from another clone may name one that it lacks. */
bool vcs_has_commit(Repo *repo, const char *id);

/* Between two commits, such as snapshots; NULL is the empty tree. */
int vcs_diff(Repo *repo, const char *from, const char *to, Buffer *patch, Error *error);
/* The same for people: renames are found, and binary files are only named. */
int vcs_diff_to_read(Repo *repo, const char *from, const char *to, Buffer *patch, Error *error);
int vcs_changed_paths(Repo *repo, Arena *arena, const char *from, const char *to, StringList *paths,
                      Error *error);
/* The tree that a patch from vcs_diff makes of a commit. The two functions above accept it;
 * vcs_diff does not. */
int vcs_apply(Repo *repo, Arena *arena, const char *commit, const char *patch, const char **tree,
              Error *error);
/* Untracked files that are not ignored. */
int vcs_list_untracked(Repo *repo, Arena *arena, StringList *paths, Error *error);
/* What the index holds, and those of submodules: each is an object's id, a blank and the path. */
int vcs_list_tracked(Repo *repo, Arena *arena, StringList *entries, Error *error);

/* By its first bytes: an executable, object, library or bytecode file. */
bool vcs_file_is_compiled(const char *path);

#endif
