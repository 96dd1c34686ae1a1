/* What the files of vcs/ share about a repository. */
#ifndef VCS_REPO_H
#define VCS_REPO_H

#include "base/process.h"
#include "vcs/vcs.h"

#include <sys/stat.h>

/* A submodule's state, as the snapshot of the repository above it names it. */
typedef struct {
    const char *path;
    const char *commit;
} Gitlink;

typedef LIST(Gitlink) GitlinkList;

struct Repo {
    Arena arena;
    const char *work_tree;
    const char *git_dir;
    const char *common_dir;
    bool located_by_hand; /* as by GIT_DIR, so git would not find it from the work tree */

    struct git_repository *library; /* NULL until first needed */
    bool library_refused;
    Conversation differ; /* one git for all the patches of an export */

    GitlinkList unkept; /* states of submodules that captures named, by absolute path */
};

/* The repository whose work tree starts exactly at `folder`, or NULL. */
Repo *repo_open_at(const char *folder);
/* A repository known only by its git directory, or NULL. */
Repo *repo_open_storage(const char *git_dir);
#define SCOPED_REPO CLEANUP(vcs_close)

/* After writing objects or refs: those that root made go to the repository's owner. */
void repo_give_back(const Repo *repo);

/* Whether the work tree has this path. What lies beyond a link to a folder is not in it. */
bool repo_holds_path(const Repo *repo, const char *path, struct stat *status);

#endif
