/* Naming, keeping and comparing states of the code. */
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/words.h"
#include "vcs/backend.h"

#include <string.h>

/* Ids come from notebooks, which may be another person's: none may read as an option. */
static bool is_object_id(const char *text) {
    size_t length = strlen(text);
    return (length == 40 || length == 64) && strspn(text, "0123456789abcdef") == length;
}

bool vcs_has_commit(Repo *repo, const char *id) {
    SCOPED_ARENA(scratch);
    Code code;
    Error ignored;
    return id && is_object_id(id) &&
           BACKEND(read_commit, repo, &scratch, id, &code, &ignored) == 0 && code.commit;
}

static int check_ids(const char *from, const char *to, Error *error) {
    const char *wrong = from && !is_object_id(from) ? from : to && !is_object_id(to) ? to : NULL;
    return wrong ? FAIL(error, ERROR_SYSTEM, "'%s' is not the id of a commit", wrong) : 0;
}

static int keep_commit(Repo *repo, const char *commit, Error *error) {
    SCOPED_ARENA(scratch);
    const char *name = text_printf(&scratch, "refs/benchbook/snapshots/%s", commit);
    if (file_exists(path_join(&scratch, repo->common_dir, name))) {
        return 0;
    }
    return BACKEND(set_ref, repo, name, commit, error);
}

int vcs_keep(Repo *repo, const Code *code, Error *error) {
    if (!code->snapshot) {
        return 0;
    }
    TRY(check_ids(code->snapshot, NULL, error));
    EACH (link, &repo->unkept) {
        SCOPED_REPO Repo *submodule = repo_open_at(link->path);
        if (submodule) {
            TRY(keep_commit(submodule, link->commit, error));
        }
    }
    repo->unkept.count = 0;
    return keep_commit(repo, code->snapshot, error);
}

static int fail_unknown(Arena *arena, const char *revision, Error *error) {
    error_set(error, ERROR_USAGE, "'%s' is not a revision in this repository", revision);
    if (strpbrk(revision, "~^")) {
        return FAIL_HINT(error, "if the clone is shallow: git fetch --unshallow");
    }
    const char *name = text_after(revision, "origin/");
    name = name ? name : revision;
    const char *refspec =
        is_object_id(name) ? name : text_printf(arena, "%s:refs/remotes/origin/%s", name, name);
    return FAIL_HINT(error, "if it has not been fetched: git fetch origin %s",
                     words_quote(arena, refspec));
}

int vcs_resolve(Repo *repo, Arena *arena, const char *revision, Code *code, Error *error) {
    if (revision[0] == '-' || revision[0] == '\0') {
        return FAIL(error, ERROR_USAGE, "'%s' is not a revision", revision);
    }
    const char *names[] = {revision, text_printf(arena, "origin/%s", revision)};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (BACKEND(read_commit, repo, arena, names[i], code, error) < 0) {
            /* Such as "no upstream configured": the name is at fault if HEAD can be read. */
            Error ignored;
            bool readable = BACKEND(read_commit, repo, arena, "HEAD", code, &ignored) == 0;
            error->kind = readable ? ERROR_USAGE : error->kind;
            return FAIL_CONTEXT(error, "cannot resolve '%s'", revision);
        }
        if (code->commit) {
            return BACKEND(branch, repo, arena, names[i], &code->branch, error);
        }
    }
    return fail_unknown(arena, revision, error);
}

int vcs_see_through(Repo *repo, Arena *arena, Code *code, Error *error) {
    TRY(check_ids(code->commit, NULL, error));
    Code found = *code;
    if (!code->subject) {
        TRY(BACKEND(read_commit, repo, arena, code->commit, &found, error));
    }
    if (text_equal(found.subject, SNAPSHOT_SUBJECT)) {
        const char *parent = text_printf(arena, "%s^", code->commit);
        TRY(BACKEND(read_commit, repo, arena, parent, &found, error));
        code->commit = found.commit;
    }
    return 0;
}

int vcs_diff(Repo *repo, const char *from, const char *to, Buffer *patch, Error *error) {
    TRY(check_ids(from, to, error));
    return BACKEND(diff, repo, from, to, PATCH_TO_APPLY, patch, error);
}

int vcs_diff_to_read(Repo *repo, const char *from, const char *to, Buffer *patch, Error *error) {
    TRY(check_ids(from, to, error));
    return BACKEND(diff, repo, from, to, PATCH_TO_READ, patch, error);
}

int vcs_changed_paths(Repo *repo, Arena *arena, const char *from, const char *to, StringList *paths,
                      Error *error) {
    TRY(check_ids(from, to, error));
    return BACKEND(changed_paths, repo, arena, from, to, paths, error);
}

int vcs_apply(Repo *repo, Arena *arena, const char *commit, const char *patch, const char **tree,
              Error *error) {
    TRY(check_ids(commit, NULL, error));
    SCOPED_INDEX(index);
    TRY(private_index_create(arena, &index, error));
    const char *file = path_join(arena, index.folder, "patch");
    TRY(file_write(file, patch, strlen(patch), 0600, error));
    GitCall read = {WORDS("read-tree", commit ? commit : "--empty"), .index = index.path};
    GitCall apply = {WORDS("apply", "--cached", "--whitespace=nowarn", file), .index = index.path,
                     .writes = true};
    TRY(repo_git(repo, read, error));
    TRY(repo_git(repo, apply, error));
    GitCall write = {WORDS("write-tree"), .index = index.path, .writes = true};
    return repo_git_line(repo, arena, write, tree, error);
}
