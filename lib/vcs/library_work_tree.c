/* Reading the work tree through libgit2. The index is changed in memory only. */
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "vcs/backend.h"

#include <git2.h>
#include <git2/sys/repository.h>

static void free_index(git_index **index) {
    git_index_free(*index);
}

static void free_tree(git_tree **tree) {
    git_tree_free(*tree);
}

static void free_status(git_status_list **list) {
    git_status_list_free(*list);
}

static int decline(Error *error, const char *what) {
    return FAIL(error, ERROR_SYSTEM, "libgit2 is not used for %s", what);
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
            entry->mode == GIT_FILEMODE_COMMIT) {
            return decline(error, "sparse checkouts, conflicts and submodules");
        }
    }
    return 0;
}

int library_survey(Repo *repo, Arena *arena, TreeSurvey *survey, Error *error) {
    if (repo_has_git_program()) {
        return decline(error, "what is ignored, where git can decide it");
    }
    TRY(library_open_for_work(repo, error));
    TRY(check_index_is_plain(repo, error));
    git_status_options options = {.version = GIT_STATUS_OPTIONS_VERSION,
                                  .flags = GIT_STATUS_OPT_INCLUDE_UNTRACKED |
                                           GIT_STATUS_OPT_RECURSE_UNTRACKED_DIRS};
    CLEANUP(free_status) git_status_list *list = NULL;
    TRY(library_check(git_status_list_new(&list, repo->library, &options), error));
    *survey = (TreeSurvey){0};
    for (size_t i = 0; i < git_status_list_entrycount(list); i++) {
        const git_status_entry *entry = git_status_byindex(list, i);
        survey->staged |= entry->head_to_index != NULL;
        if (entry->index_to_workdir) {
            const char *path = text_copy(arena, entry->index_to_workdir->new_file.path);
            StringList *kind =
                entry->status & GIT_STATUS_WT_NEW ? &survey->untracked : &survey->edited;
            LIST_ADD(arena, kind, path);
        }
    }
    return 0;
}

int library_untracked(Repo *repo, Arena *arena, StringList *paths, Error *error) {
    TreeSurvey survey;
    TRY(library_survey(repo, arena, &survey, error));
    *paths = survey.untracked;
    return 0;
}

static int apply_edits(Repo *repo, git_index *index, const StringList *paths, Error *error) {
    EACH (path, paths) {
        if (is_filtered(repo, *path)) {
            return decline(error, "filters");
        }
    }
    EACH (path, paths) {
        struct stat status;
        bool present = repo_holds_path(repo, *path, &status) && !S_ISDIR(status.st_mode);
        const git_index_entry *old = git_index_get_bypath(index, *path, 0);
        if (present && old && old->mode == GIT_FILEMODE_LINK && !S_ISLNK(status.st_mode)) {
            return decline(error, "a file that was a link, whose line ends it would keep");
        }
        if (present) {
            TRY(library_check(git_index_add_bypath(index, *path), error));
        } else {
            TRY(library_check(git_index_remove_bypath(index, *path), error));
        }
    }
    return 0;
}

static int write_index(Repo *repo, const StringList *paths, git_oid *id, Error *error) {
    CLEANUP(free_index) git_index *index = NULL;
    TRY(read_index(repo, &index, error));
    TRY(apply_edits(repo, index, paths, error));
    return library_check(git_index_write_tree(id, index), error);
}

/* A file's old entry decides its line ends, and its mode where the disk is not trusted. */
static int add_old_entry(git_index *index, const git_tree *head, const char *path, bool *found,
                         Error *error) {
    git_tree_entry *old = NULL;
    int result = git_tree_entry_bypath(&old, head, path);
    *found = result == 0;
    if (*found) {
        git_index_entry entry = {
            .mode = git_tree_entry_filemode(old), .id = *git_tree_entry_id(old), .path = path};
        result = git_index_add(index, &entry);
    }
    git_tree_entry_free(old);
    return library_check(result == GIT_ENOTFOUND && !*found ? 0 : result, error);
}

static int graft_through(Repo *repo, Arena *arena, git_index *index, const StringList *paths,
                         git_oid *id, Error *error) {
    CLEANUP(free_tree) git_tree *head = NULL;
    TRY(library_check(git_revparse_single((git_object **)&head, repo->library, "HEAD^{tree}"),
                      error));
    TRY(library_check(git_index_set_caps(index, GIT_INDEX_CAPABILITY_FROM_OWNER), error));
    bool *in_head = NEW_ARRAY(arena, bool, paths->count);
    for (size_t i = 0; i < paths->count; i++) {
        TRY(add_old_entry(index, head, paths->items[i], &in_head[i], error));
    }
    TRY(apply_edits(repo, index, paths, error));
    LIST(git_tree_update) updates = {0};
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        const git_index_entry *entry = git_index_get_bypath(index, path, 0);
        if (entry) {
            LIST_ADD(arena, &updates,
                     (git_tree_update){GIT_TREE_UPDATE_UPSERT, entry->id,
                                       (git_filemode_t)entry->mode, path});
        } else if (in_head[i]) {
            LIST_ADD(arena, &updates, (git_tree_update){GIT_TREE_UPDATE_REMOVE, .path = path});
        }
    }
    return library_check(
        git_tree_create_updated(id, repo->library, head, updates.count, updates.items), error);
}

/* With nothing staged, the edits go onto HEAD's tree, through an index that holds them alone. That
 * saves writing a large one twice. It fails where a file and a folder have changed places. */
static int graft(Repo *repo, Arena *arena, const StringList *paths, git_oid *id, Error *error) {
    CLEANUP(free_index) git_index *index = NULL;
    TRY(library_check(git_index_new(&index), error));
    TRY(library_check(git_repository_set_index(repo->library, index), error));
    int result = graft_through(repo, arena, index, paths, id, error);
    git_repository_set_index(repo->library, NULL);
    return result;
}

/* A sparse checkout may have its attributes only in the index. */
static bool may_graft(const Repo *repo, const TreeSurvey *survey) {
    SCOPED_ARENA(scratch);
    return !survey->staged && survey->submodules.count == 0 &&
           !file_exists(path_join(&scratch, repo->git_dir, "info/sparse-checkout"));
}

int library_write_tree(Repo *repo, Arena *arena, const TreeEdits *edits, const char **tree,
                       Error *error) {
    TRY(library_open_for_work(repo, error));
    git_oid id;
    if (!library_is_slower(repo)) {
        TRY(check_index_is_plain(repo, error));
        TRY(write_index(repo, &edits->paths, &id, error));
    } else if (may_graft(repo, edits->survey)) {
        TRY(graft(repo, arena, &edits->paths, &id, error));
    } else {
        return decline(error, "a large index");
    }
    repo_give_back(repo);
    *tree = text_copy(arena, git_oid_tostr_s(&id));
    return 0;
}
