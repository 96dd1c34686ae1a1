/* The files that git tracks, in a repository and in its submodules. */
#include "base/path.h"
#include "base/text.h"
#include "vcs/git_call.h"

#include <string.h>

/* git's entries read "MODE ID STAGE\tPATH". */
static int list_below(Repo *repo, Arena *arena, const char *prefix, StringList *entries,
                      Error *error) {
    if (!repo || !repo->work_tree) {
        return 0;
    }
    SCOPED_ARENA(scratch);
    StringList records;
    TRY(repo_git_records(repo, &scratch, (GitCall){WORDS("ls-files", "-z", "--stage")}, &records,
                         error));
    EACH (record, &records) {
        const char *id = strchr(*record, ' ') + 1;
        const char *path = strchr(*record, '\t') + 1;
        LIST_ADD(arena, entries,
                 text_printf(arena, "%.*s %s%s", (int)strcspn(id, " "), id, prefix, path));
        if (text_starts_with(*record, "160000 ")) {
            SCOPED_REPO Repo *submodule = repo_open_at(path_join(&scratch, repo->work_tree, path));
            TRY(list_below(submodule, arena, text_printf(&scratch, "%s%s/", prefix, path), entries,
                           error));
        }
    }
    return 0;
}

int vcs_list_tracked(Repo *repo, Arena *arena, StringList *entries, Error *error) {
    *entries = (StringList){0};
    return list_below(repo, arena, "", entries, error);
}
