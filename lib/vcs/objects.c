#include "vcs/objects.h"

#include "base/text.h"

#include <string.h>

bool is_object_id(const char *text) {
    size_t length = strlen(text);
    return (length == 40 || length == 64) && strspn(text, "0123456789abcdef") == length;
}

int repo_git_lines(const Repo *repo, Arena *arena, GitCall call, const StringList *input,
                   StringList *lines, Error *error) {
    SCOPED_BUFFER(text);
    for (size_t i = 0; input && i < input->count; i++) {
        buffer_printf(&text, "%s\n", input->items[i]);
    }
    call.raw_input = &text;
    const char *output = NULL;
    TRY(repo_git_line(repo, arena, call, &output, error));
    *lines = *output ? text_split(arena, output, '\n') : (StringList){0};
    return 0;
}

static int check_count(const StringList *answers, const StringList *questions, Error *error) {
    return answers->count == questions->count
               ? 0
               : FAIL(error, ERROR_SYSTEM, "git gave %zu answers to %zu questions", answers->count,
                      questions->count);
}

int repo_peel_all(const Repo *repo, Arena *arena, const StringList *ids, const char *type,
                  StringList *peeled, Error *error) {
    *peeled = (StringList){0};
    if (ids->count == 0) {
        return 0;
    }
    StringList questions = {0};
    EACH (id, ids) {
        /* A name with a blank is that of nothing. */
        LIST_ADD(arena, &questions,
                 is_object_id(*id) ? text_printf(arena, "%s^{%s}", *id, type) : "no id");
    }
    GitCall call = {WORDS("--no-replace-objects", "cat-file", "--batch-check=%(objectname)")};
    TRY(repo_git_lines(repo, arena, call, &questions, peeled, error));
    EACH (answer, peeled) {
        *answer = is_object_id(*answer) ? *answer : NULL;
    }
    return check_count(peeled, ids, error);
}

int repo_write_files(const Repo *repo, Arena *arena, const StringList *paths, const char *type,
                     StringList *ids, Error *error) {
    GitCall call = {WORDS("hash-object", "-w", "-t", type, "--no-filters", "--stdin-paths"),
                    .writes = true};
    TRY(repo_git_lines(repo, arena, call, paths, ids, error));
    return check_count(ids, paths, error);
}

int repo_write_tree(const Repo *repo, Arena *arena, const StringList *entries, const char **tree,
                    Error *error) {
    return repo_git_line(repo, arena,
                         (GitCall){WORDS("mktree", "-z"), .input = entries, .writes = true}, tree,
                         error);
}

const char *own_commit_text(Arena *arena, const OwnCommit *commit) {
    SCOPED_BUFFER(text);
    buffer_printf(&text, "tree %s\n", commit->tree);
    EACH (parent, &commit->parents) {
        buffer_printf(&text, "parent %s\n", *parent);
    }
    for (const char *const *role = WORDS("author", "committer"); *role; role++) {
        buffer_printf(&text, "%s " SNAPSHOT_AUTHOR " <" SNAPSHOT_EMAIL "> %s +0000\n", *role,
                      commit->time);
    }
    buffer_printf(&text, "\n%s\n", commit->subject);
    return buffer_copy(arena, &text);
}

int repo_write_commit(const Repo *repo, Arena *arena, const OwnCommit *commit, const char **id,
                      Error *error) {
    SCOPED_BUFFER(text);
    buffer_add_text(&text, own_commit_text(arena, commit));
    GitCall call = {WORDS("hash-object", "-w", "-t", "commit", "--stdin"), .writes = true,
                    .raw_input = &text};
    return repo_git_line(repo, arena, call, id, error);
}

int repo_update_refs(const Repo *repo, const StringList *orders, Error *error) {
    SCOPED_ARENA(scratch);
    StringList said;
    GitCall call = {WORDS("update-ref", "--stdin"), .writes = true};
    return repo_git_lines(repo, &scratch, call, orders, &said, error);
}
