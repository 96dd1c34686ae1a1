/* Commits, refs and diffs through the git program. */
#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "vcs/backend.h"

#include <stdlib.h>
#include <string.h>

int program_read_commit(Repo *repo, Arena *arena, const char *revision, Code *code, Error *error) {
    *code = (Code){0};
    /* In two steps, since a suffix would become part of a name such as ":/text". */
    int status = 0;
    const char *id = NULL;
    GitCall name = {WORDS("rev-parse", "--quiet", "--verify", revision), .status = &status};
    TRY(repo_git_line(repo, arena, name, &id, error));
    const char *as_commit = text_printf(arena, "%s^{commit}", id);
    GitCall peel = {WORDS("rev-parse", "--quiet", "--verify", as_commit), .status = &status};
    if (status == 0) {
        TRY(repo_git_line(repo, arena, peel, &id, error));
    }
    if (status != 0 || id[0] == '^') {
        return 0;
    }
    StringList fields;
    GitCall describe = {
        WORDS("rev-list", "-1", "--encoding=UTF-8", "--format=%x00%T%x00%ct%x00%s%x00", id, "--")};
    TRY(repo_git_records(repo, arena, describe, &fields, error));
    if (fields.count < 4) {
        return FAIL(error, ERROR_SYSTEM, "git cannot describe the commit %s", id);
    }
    *code = (Code){.commit = id,
                   .snapshot = id,
                   .tree = fields.items[1],
                   .committed_at = timestamp_from_seconds(arena, strtod(fields.items[2], NULL)),
                   .subject = fields.items[3]};
    return 0;
}

int program_branch(Repo *repo, Arena *arena, const char *name, const char **branch, Error *error) {
    int status = 0;
    const char *full = NULL;
    GitCall call = {WORDS("rev-parse", "--quiet", "--verify", "--symbolic-full-name", name),
                    .status = &status};
    TRY(repo_git_line(repo, arena, call, &full, error));
    const char *local = text_after(full, "refs/heads/");
    *branch = local ? local : text_after(full, "refs/remotes/");
    return 0;
}

int program_commit(Repo *repo, Arena *arena, Code *code, Error *error) {
    GitCall call = {WORDS("commit-tree", "--no-gpg-sign", "-m", SNAPSHOT_SUBJECT, code->tree,
                          code->commit ? "-p" : NULL, code->commit),
                    .writes = true};
    return repo_git_line(repo, arena, call, &code->snapshot, error);
}

int program_set_ref(Repo *repo, const char *name, const char *commit, Error *error) {
    return repo_git(repo, (GitCall){WORDS("update-ref", name, commit), .writes = true}, error);
}

static int name_empty_tree(Repo *repo, Arena *arena, const char **name, Error *error) {
    GitCall call = {WORDS("hash-object", "-t", "tree", "--stdin")};
    return *name ? 0 : repo_git_line(repo, arena, call, name, error);
}

/* One that has since been removed is still stored, as a rule under its path. */
static Repo *open_submodule(const Repo *repo, const char *path) {
    SCOPED_ARENA(scratch);
    const char *folder = repo->work_tree ? path_join(&scratch, repo->work_tree, path) : NULL;
    return folder && file_exists(folder)
               ? repo_open_at(folder)
               : repo_open_storage(text_printf(&scratch, "%s/modules/%s", repo->git_dir, path));
}

static int diff_below(Repo *repo, const char *prefix, const char *from, const char *to,
                      PatchUse use, Buffer *patch, Error *error);

/* A change reads ":MODE MODE ID ID KIND". git's own --submodule=diff is of no use here: it runs
 * `git diff`, which obeys diff.external, textconv and all that shapes a diff for its user. */
static void diff_submodule(Repo *repo, const char *prefix, const char *change, const char *path,
                           PatchUse use, Buffer *patch) {
    SCOPED_ARENA(scratch);
    StringList fields = text_split(&scratch, change + 1, ' ');
    const char *from = text_equal(fields.items[0], "160000") ? fields.items[2] : NULL;
    const char *to = text_equal(fields.items[1], "160000") ? fields.items[3] : NULL;
    if (!from && !to) {
        return;
    }
    SCOPED_REPO Repo *submodule = open_submodule(repo, path);
    SCOPED_BUFFER(inner);
    bool present = submodule && diff_below(submodule, text_printf(&scratch, "%s%s/", prefix, path),
                                           from, to, use, &inner, IGNORED_ERROR) == 0;
    buffer_printf(patch, "Submodule %s%s %.7s..%.7s%s\n", prefix, path, fields.items[2],
                  fields.items[3], present ? ":" : " (commits not present)");
    buffer_add(patch, inner.data, present ? inner.length : 0);
}

static int diff_below(Repo *repo, const char *prefix, const char *from, const char *to,
                      PatchUse use, Buffer *patch, Error *error) {
    SCOPED_ARENA(scratch);
    TRY(name_empty_tree(repo, &scratch, &from, error));
    TRY(name_empty_tree(repo, &scratch, &to, error));
    GitCall files = {WORDS("diff-tree", "-p", "--ignore-submodules=all",
                           text_printf(&scratch, "--src-prefix=a/%s", prefix),
                           text_printf(&scratch, "--dst-prefix=b/%s", prefix),
                           use == PATCH_TO_APPLY ? "--binary" : "-M", from, to, "--"),
                     .output = patch};
    TRY(repo_git(repo, files, error));
    StringList changes;
    GitCall list = {WORDS("diff-tree", "-r", "-z", "--ignore-submodules=none", from, to, "--")};
    TRY(repo_git_records(repo, &scratch, list, &changes, error));
    for (size_t i = 0; i + 1 < changes.count; i += 2) {
        diff_submodule(repo, prefix, changes.items[i], changes.items[i + 1], use, patch);
    }
    return 0;
}

/* The answer is the commit's id on a line, then the patch; or nothing, for an unknown commit. */
int program_diff(Repo *repo, const char *from, const char *to, PatchUse use, Buffer *patch,
                 Error *error) {
    if (use == PATCH_TO_READ || !to) {
        return diff_below(repo, "", from, to, use, patch, error);
    }
    SCOPED_ARENA(scratch);
    SCOPED_BUFFER(answer);
    GitCall call = {WORDS("diff-tree", "--stdin", "--always", "-p", "--binary",
                          "--ignore-submodules=none", "--submodule=short"),
                    .output = &answer};
    const char *question = text_printf(&scratch, "%s %s", to, from ? from : to);
    TRY(repo_git_ask(repo, &repo->differ, call, question, error));
    const char *text = text_after(buffer_text(&answer), text_printf(&scratch, "%s\n", to));
    if (!text) {
        return FAIL(error, ERROR_SYSTEM, "this repository lacks the commit %.12s", to);
    }
    size_t length = answer.length - (size_t)(text - answer.data);
    if (!from || memmem(text, length, " 160000\n", strlen(" 160000\n"))) {
        return diff_below(repo, "", from, to, use, patch, error);
    }
    buffer_add(patch, text, length);
    return 0;
}

int program_changed_paths(Repo *repo, Arena *arena, const char *from, const char *to,
                          StringList *paths, Error *error) {
    TRY(name_empty_tree(repo, arena, &from, error));
    TRY(name_empty_tree(repo, arena, &to, error));
    GitCall call = {
        WORDS("diff-tree", "-r", "-z", "--name-only", "--ignore-submodules=none", from, to, "--")};
    return repo_git_records(repo, arena, call, paths, error);
}
