/* The files that git does not track, in a repository and in its submodules. */
#include "base/file.h"
#include "base/path.h"
#include "vcs/backend.h"

static int list_all(Repo *repo, Arena *arena, const char *prefix, StringList *paths, Error *error) {
    if (!repo || !repo->work_tree) {
        return 0;
    }
    SCOPED_ARENA(scratch);
    StringList found;
    TRY(BACKEND(untracked, repo, &scratch, &found, error));
    EACH (path, &found) {
        LIST_ADD(arena, paths, path_join(arena, prefix, *path));
    }
    TreeSurvey survey = {0};
    if (file_exists(path_join(&scratch, repo->work_tree, ".gitmodules"))) {
        TRY(program_read_index(repo, &scratch, &survey, error));
    }
    EACH (link, &survey.submodules) {
        SCOPED_REPO Repo *submodule =
            repo_open_at(path_join(&scratch, repo->work_tree, link->path));
        TRY(list_all(submodule, arena, path_join(&scratch, prefix, link->path), paths, error));
    }
    return 0;
}

int vcs_list_untracked(Repo *repo, Arena *arena, StringList *paths, Error *error) {
    *paths = (StringList){0};
    return list_all(repo, arena, ".", paths, error);
}
