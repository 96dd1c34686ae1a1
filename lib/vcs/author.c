#include "base/text.h"
#include "vcs/backend.h"

#include <git2.h>
#include <stdlib.h>

static int library_user_name(Repo *repo, Arena *arena, const char **name) {
    git_config *config = NULL;
    TRY(library_open_for_work(repo, IGNORED_ERROR));
    TRY(library_check(git_repository_config_snapshot(&config, repo->library), IGNORED_ERROR));
    const char *value = NULL;
    *name =
        git_config_get_string(&value, config, "user.name") == 0 ? text_copy(arena, value) : NULL;
    git_config_free(config);
    return 0;
}

const char *vcs_author(Repo *repo, Arena *arena) {
    const char *name = NULL;
    int status = 0;
    if (repo && library_user_name(repo, arena, &name) < 0) {
        GitCall call = {WORDS("config", "--get", "user.name"), .status = &status};
        repo_git_line(repo, arena, call, &name, IGNORED_ERROR);
    }
    name = text_is_empty(name) ? getenv("GIT_AUTHOR_NAME") : name;
    return text_is_empty(name) ? NULL : name;
}
