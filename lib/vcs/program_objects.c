/* Commits, refs and diffs through the git program. */
#include "base/clock.h"
#include "base/text.h"
#include "vcs/backend.h"

#include <stdlib.h>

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
                          code->commit ? "-p" : NULL, code->commit)};
    return repo_git_line(repo, arena, call, &code->snapshot, error);
}

int program_set_ref(Repo *repo, const char *name, const char *commit, Error *error) {
    return repo_git(repo, (GitCall){WORDS("update-ref", name, commit)}, error);
}

static int name_empty_tree(Repo *repo, Arena *arena, const char **name, Error *error) {
    GitCall call = {WORDS("hash-object", "-t", "tree", "--stdin")};
    return *name ? 0 : repo_git_line(repo, arena, call, name, error);
}

int program_diff(Repo *repo, const char *from, const char *to, PatchUse use, Buffer *patch,
                 Error *error) {
    SCOPED_ARENA(scratch);
    TRY(name_empty_tree(repo, &scratch, &from, error));
    TRY(name_empty_tree(repo, &scratch, &to, error));
    GitCall call = {WORDS("-c", "diff.noprefix=false", "diff-tree", "-p", "--submodule=diff",
                          "--ignore-submodules=none", use == PATCH_TO_APPLY ? "--binary" : "-M",
                          from, to, "--"),
                    .output = patch};
    return repo_git(repo, call, error);
}

int program_changed_paths(Repo *repo, Arena *arena, const char *from, const char *to,
                          StringList *paths, Error *error) {
    TRY(name_empty_tree(repo, arena, &from, error));
    TRY(name_empty_tree(repo, arena, &to, error));
    GitCall call = {
        WORDS("diff-tree", "-r", "-z", "--name-only", "--ignore-submodules=none", from, to, "--")};
    return repo_git_records(repo, arena, call, paths, error);
}
