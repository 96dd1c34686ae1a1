#include "vcs/graft.h"

#include "base/path.h"
#include "base/text.h"
#include "vcs/git_call.h"

#include <string.h>

/* Adds the lines of `git ls-tree` for the paths; `to_remove`, with the mode that means so. */
static int list_entries(Repo *repo, Arena *arena, const char *snapshot, const StringList *paths,
                        bool to_remove, StringList *entries, Error *error) {
    EACH (path, paths) {
        StringList found = {0};
        GitCall call = {WORDS("--literal-pathspecs", "ls-tree", "-r", "-z", "--full-tree", snapshot,
                              "--", *path)};
        TRY(repo_git_records(repo, arena, call, &found, error));
        EACH (entry, &found) {
            LIST_ADD(arena, entries,
                     to_remove ? text_printf(arena, "0%s", strchr(*entry, ' ')) : *entry);
        }
    }
    return 0;
}

int vcs_list_entries(Repo *repo, Arena *arena, const Code *code, const StringList *paths,
                     StringList *entries, Error *error) {
    return list_entries(repo, arena, code->snapshot, paths, false, entries, error);
}

int vcs_graft(Repo *repo, Arena *arena, const Code *from, const StringList *paths, Code *code,
              Error *error) {
    StringList entries = {0};
    TRY(list_entries(repo, arena, code->snapshot, paths, true, &entries, error));
    TRY(list_entries(repo, arena, from->snapshot, paths, false, &entries, error));
    SCOPED_INDEX(index);
    const char *tree = NULL;
    TRY(private_index_create(arena, &index, error));
    TRY(repo_git(repo, (GitCall){WORDS("read-tree", code->snapshot), index.path}, error));
    TRY(repo_git(repo,
                 (GitCall){WORDS("update-index", "--replace", "-z", "--index-info"), index.path,
                           .input = &entries},
                 error));
    TRY(repo_git_line(repo, arena, (GitCall){WORDS("write-tree"), index.path}, &tree, error));
    if (text_equal(tree, code->tree)) {
        return 0;
    }
    code->tree = tree;
    code->dirty = true;
    return vcs_make_snapshot(repo, arena, code, error);
}
