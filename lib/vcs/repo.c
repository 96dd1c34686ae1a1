/* Finding a repository by git's rules. git_repository_discover needs libgit2 started, which would
 * add half to the time of `log`; git may be missing, and hides another user's repository. */
#include "vcs/repo.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"

#include <git2.h>
#include <stdlib.h>
#include <unistd.h>

/* The folder that a file such as .git or commondir points to. */
static const char *follow(Arena *arena, const char *folder, const char *name, const char *prefix) {
    const char *text = file_read_text(arena, path_join(arena, folder, name));
    const char *target = text ? text_after(text, prefix) : NULL;
    if (!target || !*target) {
        return NULL;
    }
    return path_real(arena, *target == '/' ? target : text_printf(arena, "%s/%s", folder, target));
}

static Repo *repo_new(const char *git_dir, const char *work_tree, bool located_by_hand) {
    SCOPED_ARENA(scratch);
    if (!git_dir || !file_exists(path_join(&scratch, git_dir, "HEAD"))) {
        return NULL;
    }
    const char *common_dir = follow(&scratch, git_dir, "commondir", "");
    common_dir = common_dir ? common_dir : git_dir;
    if (!file_is_folder(path_join(&scratch, common_dir, "objects")) ||
        !file_is_folder(path_join(&scratch, common_dir, "refs"))) {
        return NULL;
    }
    Repo *repo = memory_resize(NULL, sizeof *repo);
    *repo = (Repo){.located_by_hand = located_by_hand};
    repo->git_dir = text_copy(&repo->arena, git_dir);
    repo->common_dir = text_copy(&repo->arena, common_dir);
    repo->work_tree = text_copy(&repo->arena, work_tree);
    return repo;
}

Repo *repo_open_at(const char *folder) {
    SCOPED_ARENA(scratch);
    const char *entry = path_join(&scratch, folder, ".git");
    return repo_new(file_is_folder(entry) ? path_real(&scratch, entry)
                                          : follow(&scratch, folder, ".git", "gitdir: "),
                    folder, false);
}

Repo *repo_open_storage(const char *git_dir) {
    return repo_new(git_dir, NULL, true);
}

static const char *ask_git_for_path(Arena *arena, const char *folder, const char *option) {
    SCOPED_BUFFER(output);
    Process git = {.argv = WORDS("git", "rev-parse", option), .folder = folder, .output = &output};
    int status = 0;
    if (process_run(&git, &status, IGNORED_ERROR) < 0 || status != 0 || output.length < 2) {
        return NULL;
    }
    buffer_truncate(&output, output.length - 1);
    return path_real(arena, output.data);
}

static bool search_may_enter(Arena *arena, const char *parent, const char *folder) {
    const char *listed = getenv("GIT_CEILING_DIRECTORIES");
    StringList ceilings = text_split(arena, listed ? listed : "", ':');
    EACH (ceiling, &ceilings) {
        if (**ceiling == '/' && text_equal(path_real(arena, *ceiling), parent)) {
            return false;
        }
    }
    struct stat above;
    struct stat here;
    return !text_equal(parent, folder) && stat(parent, &above) == 0 && stat(folder, &here) == 0 &&
           (above.st_dev == here.st_dev || getenv("GIT_DISCOVERY_ACROSS_FILESYSTEM"));
}

Repo *vcs_open(const char *folder) {
    SCOPED_ARENA(scratch);
    if (getenv("GIT_DIR") || getenv("GIT_WORK_TREE")) {
        return repo_new(ask_git_for_path(&scratch, folder, "--absolute-git-dir"),
                        ask_git_for_path(&scratch, folder, "--show-toplevel"), true);
    }
    folder = path_real(&scratch, folder);
    while (folder) {
        Repo *repo = repo_open_at(folder);
        if (!repo && !text_equal(path_name(folder), ".git")) {
            repo = repo_new(folder, NULL, false);
        }
        if (repo) {
            return repo;
        }
        const char *parent = path_parent(&scratch, folder);
        folder = search_may_enter(&scratch, parent, folder) ? parent : NULL;
    }
    return NULL;
}

void vcs_close(Repo **repo) {
    if (*repo) {
        if ((*repo)->library) {
            git_repository_free((*repo)->library);
            git_libgit2_shutdown();
        }
        conversation_end(&(*repo)->differ);
        arena_release(&(*repo)->arena);
        free(*repo);
        *repo = NULL;
    }
}

static WalkStep give_back(void *context, const WalkEntry *entry, Error *error) {
    (void)context;
    (void)error;
    if (entry->status.st_uid == 0) {
        file_give_to_folder_owner(entry->path);
    }
    return WALK_ON;
}

void repo_give_back(const Repo *repo) {
    struct stat status;
    if (geteuid() != 0 || stat(repo->common_dir, &status) < 0 || status.st_uid == 0) {
        return;
    }
    SCOPED_ARENA(scratch);
    for (const char *const *name = WORDS("objects", "refs", "reftable", "logs", "lfs"); *name;
         name++) {
        const char *folder = path_join(&scratch, repo->common_dir, *name);
        if (lstat(folder, &status) == 0 && S_ISDIR(status.st_mode)) {
            file_give_to_folder_owner(folder);
            folder_walk(folder, give_back, NULL, IGNORED_ERROR);
        }
    }
}

bool repo_holds_path(const Repo *repo, const char *path, struct stat *status) {
    SCOPED_ARENA(scratch);
    const char *top = path_real(&scratch, repo->work_tree);
    const char *whole = path_join(&scratch, top ? top : repo->work_tree, path);
    const char *folder = path_parent(&scratch, whole);
    return lstat(whole, status) == 0 && text_equal(path_real(&scratch, folder), folder);
}

bool vcs_is_shallow(const Repo *repo) {
    SCOPED_ARENA(scratch);
    return file_exists(path_join(&scratch, repo->common_dir, "shallow"));
}

const char *vcs_work_tree(const Repo *repo) {
    return repo->work_tree;
}

const char *vcs_common_dir(const Repo *repo) {
    return repo->common_dir;
}
