/* Commits, refs and diffs through libgit2. */
#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "vcs/backend.h"

#include <git2.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* From about 2,500 files on, git makes up for starting it: in a diff it passes over equal folders,
 * whose every file libgit2 visits. */
enum {
    LARGE_INDEX_BYTES = 256 << 10
};

bool library_is_slower(const Repo *repo) {
    SCOPED_ARENA(scratch);
    struct stat index;
    return stat(path_join(&scratch, repo->git_dir, "index"), &index) == 0 &&
           index.st_size > LARGE_INDEX_BYTES && repo_has_git_program();
}

int library_check(int result, Error *error) {
    const git_error *cause = result < 0 ? git_error_last() : NULL;
    return result < 0 ? FAIL(error, ERROR_SYSTEM, "libgit2: %s", cause ? cause->message : "failed")
                      : 0;
}

static bool may_have_split_index(const Repo *repo) {
    SCOPED_ARENA(scratch);
    StringList names = {0};
    folder_list(&scratch, repo->git_dir, &names, IGNORED_ERROR);
    EACH (name, &names) {
        if (text_starts_with(*name, "sharedindex.")) {
            return true;
        }
    }
    return false;
}

/* libgit2 knows few of them, and leaks memory on meeting any. */
static bool uses_extensions(const Repo *repo) {
    SCOPED_ARENA(scratch);
    const char *config = file_read_text(&scratch, path_join(&scratch, repo->common_dir, "config"));
    return may_have_split_index(repo) ||
           (config &&
            (strstr(config, "[extensions]") || strcasestr(config, "repositoryformatversion = 1")));
}

int library_open(Repo *repo, Error *error) {
    if (!repo->library && !repo->library_refused) {
        repo->library_refused =
            repo->located_by_hand || (uses_extensions(repo) && repo_has_git_program());
    }
    if (!repo->library && !repo->library_refused) {
        git_libgit2_init();
        const char *path = repo->work_tree ? repo->work_tree : repo->git_dir;
        if (git_repository_open_ext(&repo->library, path, GIT_REPOSITORY_OPEN_NO_SEARCH, NULL)) {
            repo->library = NULL;
            repo->library_refused = true;
            git_libgit2_shutdown();
        }
    }
    return repo->library ? 0 : FAIL(error, ERROR_SYSTEM, "libgit2 cannot open %s", repo->git_dir);
}

/* Not by git_config_foreach_match, which in libgit2 1.5 leaks for each name that does not match. */
static int is_unfollowed(const git_config_entry *entry, void *unused) {
    (void)unused;
    return text_equal(entry->name, "core.sharedrepository") ||
           text_starts_with(entry->name, "includeif.hasconfig:");
}

static bool has_settings_in_environment(void) {
    return getenv("GIT_CONFIG_GLOBAL") || getenv("GIT_CONFIG_SYSTEM") ||
           getenv("GIT_CONFIG_COUNT") || getenv("GIT_CONFIG_PARAMETERS");
}

int library_open_for_work(Repo *repo, Error *error) {
    if (has_settings_in_environment() && repo_has_git_program()) {
        return FAIL(error, ERROR_SYSTEM, "libgit2 does not read settings from the environment");
    }
    TRY(library_open(repo, error));
    git_config *config = NULL;
    TRY(library_check(git_repository_config(&config, repo->library), error));
    int found = git_config_foreach(config, is_unfollowed, NULL);
    git_config_free(config);
    return found ? FAIL(error, ERROR_SYSTEM, "libgit2 does not follow these settings") : 0;
}

static void free_object(git_object **object) {
    git_object_free(*object);
}

static void free_reference(git_reference **reference) {
    git_reference_free(*reference);
}

static void free_diff(git_diff **diff) {
    git_diff_free(*diff);
}

/* No revision gives no object. */
static int look_up(Repo *repo, const char *revision, git_object_t type, git_object **object) {
    if (!revision) {
        return 0;
    }
    CLEANUP(free_object) git_object *named = NULL;
    int result = git_revparse_single(&named, repo->library, revision);
    return result < 0 ? result : git_object_peel(object, named, type);
}

int library_read_commit(Repo *repo, Arena *arena, const char *revision, Code *code, Error *error) {
    TRY(library_open(repo, error));
    CLEANUP(free_object) git_object *object = NULL;
    int result = look_up(repo, revision, GIT_OBJECT_COMMIT, &object);
    *code = (Code){0};
    /* git knows more ways to name a commit, so it has the last word on what is unknown. */
    if (result < 0 && !repo_has_git_program()) {
        return 0;
    }
    TRY(library_check(result, error));
    git_commit *commit = (git_commit *)object;
    if (git_commit_message_encoding(commit) && repo_has_git_program()) {
        return FAIL(error, ERROR_SYSTEM, "libgit2 does not convert a subject to UTF-8");
    }
    code->commit = text_copy(arena, git_oid_tostr_s(git_commit_id(commit)));
    code->snapshot = code->commit;
    code->tree = text_copy(arena, git_oid_tostr_s(git_commit_tree_id(commit)));
    code->subject = text_copy(arena, git_commit_summary(commit));
    code->committed_at = timestamp_from_seconds(arena, (double)git_commit_time(commit));
    return 0;
}

int library_branch(Repo *repo, Arena *arena, const char *name, const char **branch, Error *error) {
    TRY(library_open(repo, error));
    CLEANUP(free_reference) git_reference *reference = NULL;
    *branch = NULL;
    if (git_reference_dwim(&reference, repo->library, name) == 0 &&
        (git_reference_is_branch(reference) || git_reference_is_remote(reference))) {
        *branch = text_copy(arena, git_reference_shorthand(reference));
    }
    return 0;
}

int library_commit(Repo *repo, Arena *arena, Code *code, Error *error) {
    TRY(library_open_for_work(repo, error));
    CLEANUP(free_object) git_object *tree = NULL;
    CLEANUP(free_object) git_object *parent = NULL;
    TRY(library_check(look_up(repo, code->tree, GIT_OBJECT_TREE, &tree), error));
    TRY(library_check(look_up(repo, code->commit, GIT_OBJECT_COMMIT, &parent), error));
    git_signature author = {.name = text_copy(arena, SNAPSHOT_AUTHOR),
                            .email = text_copy(arena, SNAPSHOT_EMAIL),
                            .when = {.time = strtoll(SNAPSHOT_TIME, NULL, 10), .sign = '+'}};
    git_oid id;
    TRY(library_check(git_commit_create_v(&id, repo->library, NULL, &author, &author, NULL,
                                          SNAPSHOT_SUBJECT "\n", (git_tree *)tree, parent != NULL,
                                          (git_commit *)parent),
                      error));
    repo_give_back(repo);
    code->snapshot = text_copy(arena, git_oid_tostr_s(&id));
    return 0;
}

int library_set_ref(Repo *repo, const char *name, const char *commit, Error *error) {
    TRY(library_open_for_work(repo, error));
    git_oid id;
    TRY(library_check(git_oid_fromstr(&id, commit), error));
    CLEANUP(free_reference) git_reference *reference = NULL;
    int result = git_reference_create(&reference, repo->library, name, &id, false, NULL);
    repo_give_back(repo);
    return result == GIT_EEXISTS ? 0 : library_check(result, error);
}

static int diff_trees(Repo *repo, const char *from, const char *to, uint32_t flags, git_diff **diff,
                      Error *error) {
    if (library_is_slower(repo)) {
        return FAIL(error, ERROR_SYSTEM, "libgit2 is not used for large trees");
    }
    TRY(library_open(repo, error));
    CLEANUP(free_object) git_object *before = NULL;
    CLEANUP(free_object) git_object *after = NULL;
    TRY(library_check(look_up(repo, from, GIT_OBJECT_TREE, &before), error));
    TRY(library_check(look_up(repo, to, GIT_OBJECT_TREE, &after), error));
    git_diff_options options = {.version = GIT_DIFF_OPTIONS_VERSION,
                                .flags = flags,
                                .ignore_submodules = GIT_SUBMODULE_IGNORE_NONE,
                                .context_lines = 3,
                                .old_prefix = "a/",
                                .new_prefix = "b/"};
    return library_check(
        git_diff_tree_to_tree(diff, repo->library, (git_tree *)before, (git_tree *)after, &options),
        error);
}

int library_diff(Repo *repo, const char *from, const char *to, PatchUse use, Buffer *patch,
                 Error *error) {
    CLEANUP(free_diff) git_diff *diff = NULL;
    uint32_t flags = GIT_DIFF_INDENT_HEURISTIC | (use == PATCH_TO_APPLY ? GIT_DIFF_SHOW_BINARY : 0);
    TRY(diff_trees(repo, from, to, flags, &diff, error));
    for (size_t i = 0; i < git_diff_num_deltas(diff); i++) {
        const git_diff_delta *delta = git_diff_get_delta(diff, i);
        if (delta->old_file.mode == GIT_FILEMODE_COMMIT ||
            delta->new_file.mode == GIT_FILEMODE_COMMIT) {
            return FAIL(error, ERROR_SYSTEM, "libgit2 does not look into a submodule");
        }
    }
    git_diff_find_options renames = {.version = GIT_DIFF_FIND_OPTIONS_VERSION,
                                     .flags = GIT_DIFF_FIND_RENAMES};
    if (use == PATCH_TO_READ) {
        TRY(library_check(git_diff_find_similar(diff, &renames), error));
    }
    CLEANUP(git_buf_dispose) git_buf text = {0};
    TRY(library_check(git_diff_to_buf(&text, diff, GIT_DIFF_FORMAT_PATCH), error));
    buffer_add(patch, text.ptr ? text.ptr : "", text.size);
    return 0;
}

int library_changed_paths(Repo *repo, Arena *arena, const char *from, const char *to,
                          StringList *paths, Error *error) {
    CLEANUP(free_diff) git_diff *diff = NULL;
    TRY(diff_trees(repo, from, to, GIT_DIFF_INCLUDE_TYPECHANGE, &diff, error));
    *paths = (StringList){0};
    for (size_t i = 0; i < git_diff_num_deltas(diff); i++) {
        LIST_ADD(arena, paths, text_copy(arena, git_diff_get_delta(diff, i)->new_file.path));
    }
    return 0;
}
