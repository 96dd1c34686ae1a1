/* Reading the work tree through libgit2. The index is changed in memory only. */
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "vcs/backend.h"

#include <git2.h>
#include <stdlib.h>
#include <string.h>

static void free_index(git_index **index) {
    git_index_free(*index);
}

static void free_status(git_status_list **list) {
    git_status_list_free(*list);
}

static int decline(Error *error, const char *what) {
    return FAIL(error, ERROR_SYSTEM, "libgit2 is not used for %s", what);
}

static bool git_would_do_better(const Repo *repo) {
    bool unseen_settings = getenv("GIT_CONFIG_GLOBAL") || getenv("GIT_CONFIG_SYSTEM") ||
                           getenv("GIT_CONFIG_COUNT") || getenv("GIT_CONFIG_PARAMETERS");
    return library_is_slower(repo) || (unseen_settings && repo_has_git_program());
}

/* libgit2 drops a "!name" rule that undoes a rule of another file. */
static bool has_negated_rule(const Repo *repo, const char *path) {
    if (!text_equal(path_name(path), ".gitignore")) {
        return false;
    }
    SCOPED_ARENA(scratch);
    const char *rules = file_read_text(&scratch, path_join(&scratch, repo->work_tree, path));
    return rules && (rules[0] == '!' || strstr(rules, "\n!")) && repo_has_git_program();
}

static bool is_filtered(Repo *repo, const char *path) {
    const char *names[] = {"filter", "working-tree-encoding"};
    const char *values[COUNT_OF(names)];
    return git_attr_get_many(values, repo->library, 0, path, COUNT_OF(names), names) < 0 ||
           git_attr_value(values[0]) == GIT_ATTR_VALUE_STRING ||
           git_attr_value(values[1]) == GIT_ATTR_VALUE_STRING;
}

static int read_index(Repo *repo, git_index **index, Error *error) {
    TRY(library_open(repo, error));
    TRY(library_check(git_repository_index(index, repo->library), error));
    return library_check(git_index_read(*index, true), error);
}

static int check_index_is_plain(Repo *repo, Error *error) {
    CLEANUP(free_index) git_index *index = NULL;
    TRY(read_index(repo, &index, error));
    for (size_t i = 0; i < git_index_entrycount(index); i++) {
        const git_index_entry *entry = git_index_get_byindex(index, i);
        if ((entry->flags & (GIT_INDEX_ENTRY_VALID | GIT_INDEX_ENTRY_STAGEMASK)) ||
            (entry->flags_extended & GIT_INDEX_ENTRY_EXTENDED_FLAGS) ||
            entry->mode == GIT_FILEMODE_COMMIT || has_negated_rule(repo, entry->path)) {
            return decline(error, "sparse checkouts, conflicts, submodules and negated rules");
        }
    }
    return 0;
}

int library_survey(Repo *repo, Arena *arena, Survey *survey, Error *error) {
    if (git_would_do_better(repo)) {
        return decline(error, "a large work tree, or settings from the environment");
    }
    TRY(check_index_is_plain(repo, error));
    git_status_options options = {.version = GIT_STATUS_OPTIONS_VERSION,
                                  .flags = GIT_STATUS_OPT_INCLUDE_UNTRACKED |
                                           GIT_STATUS_OPT_RECURSE_UNTRACKED_DIRS};
    CLEANUP(free_status) git_status_list *list = NULL;
    TRY(library_check(git_status_list_new(&list, repo->library, &options), error));
    *survey = (Survey){0};
    for (size_t i = 0; i < git_status_list_entrycount(list); i++) {
        const git_status_entry *entry = git_status_byindex(list, i);
        survey->staged |= entry->head_to_index != NULL;
        if (entry->index_to_workdir) {
            const char *path = text_copy(arena, entry->index_to_workdir->new_file.path);
            if (has_negated_rule(repo, path)) {
                return decline(error, "negated rules");
            }
            StringList *kind =
                entry->status & GIT_STATUS_WT_NEW ? &survey->untracked : &survey->edited;
            LIST_ADD(arena, kind, path);
        }
    }
    return 0;
}

int library_untracked(Repo *repo, Arena *arena, StringList *paths, Error *error) {
    Survey survey;
    TRY(library_survey(repo, arena, &survey, error));
    *paths = survey.untracked;
    return 0;
}

int library_write_tree(Repo *repo, Arena *arena, const TreeEdits *edits, const char **tree,
                       Error *error) {
    if (edits->survey->by_program) {
        return decline(error, "this index");
    }
    EACH (path, &edits->paths) {
        if (is_filtered(repo, *path)) {
            return decline(error, "filters");
        }
    }
    CLEANUP(free_index) git_index *index = NULL;
    TRY(read_index(repo, &index, error));
    EACH (path, &edits->paths) {
        struct stat status;
        bool present = lstat(path_join(arena, repo->work_tree, *path), &status) == 0 &&
                       !S_ISDIR(status.st_mode);
        TRY(library_check(present ? git_index_add_bypath(index, *path)
                                  : git_index_remove_bypath(index, *path),
                          error));
    }
    git_oid id;
    TRY(library_check(git_index_write_tree(&id, index), error));
    *tree = text_copy(arena, git_oid_tostr_s(&id));
    return 0;
}
