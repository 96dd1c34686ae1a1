#include "vcs/range.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/words.h"
#include "vcs/git_call.h"
#include "vcs/history.h"

#include <string.h>

typedef struct {
    const char *typed;
    const char *old_name; /* these two are NULL for all that leads to `new` */
    const char *old;
    const char *new_name;
    const char *new;
} Range;

static int fail_shallow(const Range *range, Error *error) {
    error_set(error, ERROR_USAGE, "this clone is shallow, and lacks the older commits of %s",
              range->typed);
    return FAIL_HINT(error, "fetch them: git fetch --unshallow");
}

static int resolve_end(Repo *repo, Arena *arena, const char *name, const char **id, Error *error) {
    Code code;
    if (vcs_resolve(repo, arena, name, &code, error) == 0) {
        *id = code.commit;
        return 0;
    }
    if (error->kind == ERROR_USAGE && vcs_is_shallow(repo)) {
        return FAIL_HINT(error,
                         "this clone is shallow; fetch the rest: git fetch --unshallow --tags");
    }
    return -1;
}

static int resolve_ends(Repo *repo, Arena *arena, Range *range, Error *error) {
    const char *dots = strstr(range->typed, "..");
    range->new_name = range->typed;
    if (dots) {
        const char *rest = dots + (dots[2] == '.' ? 3 : 2);
        range->old_name = dots > range->typed
                              ? text_copy_part(arena, range->typed, (size_t)(dots - range->typed))
                              : "HEAD";
        range->new_name = *rest ? rest : "HEAD";
        TRY(resolve_end(repo, arena, range->old_name, &range->old, error));
    }
    return resolve_end(repo, arena, range->new_name, &range->new, error);
}

static int check_ends(Repo *repo, Arena *arena, const Range *range, Error *error) {
    const char *base = NULL;
    TRY(vcs_merge_base(repo, arena, range->old, range->new, &base, error));
    if (!base && vcs_is_shallow(repo)) {
        return fail_shallow(range, error);
    }
    if (!base) {
        error_set(error, ERROR_USAGE, "%s and %s share no history", range->old_name,
                  range->new_name);
        return FAIL_HINT(error,
                         "start at an ancestor, or take all that leads to it: benchbook history %s",
                         words_quote(arena, range->new_name));
    }
    if (!text_equal(base, range->new)) {
        return 0;
    }
    error_set(error, ERROR_USAGE, "the range %s is empty", range->typed);
    if (text_equal(range->old, range->new)) {
        return FAIL_HINT(
            error, "its ends are the same commit; give an older one first, as in HEAD~100..HEAD");
    }
    return FAIL_HINT(
        error, "the older end comes first: %s",
        words_quote(arena, text_printf(arena, "%s..%s", range->new_name, range->old_name)));
}

/* `*parent` is that of the oldest, and empty if it has none. */
static int add_commits(Repo *repo, Arena *arena, const char *which, const char *most,
                       CommitList *commits, const char **parent, Error *error) {
    StringList fields; /* of each commit: git's own heading, the id, the parents and the subject */
    GitCall call = {WORDS("rev-list", "--first-parent", "--reverse", "--encoding=UTF-8", most,
                          "--format=%x00%H%x00%P%x00%s%x00", which, "--")};
    TRY(repo_git_records(repo, arena, call, &fields, error));
    for (size_t i = 0; i + 3 < fields.count; i += 4) {
        LIST_ADD(arena, commits,
                 (Commit){fields.items[i + 1], fields.items[i + 3],
                          strchr(fields.items[i + 2], ' ') != NULL});
    }
    const char *parents = fields.count > 3 ? fields.items[2] : "";
    *parent = text_copy_part(arena, parents, strcspn(parents, " "));
    return 0;
}

/* A root and the end of a shallow clone look alike, but for this list. */
static bool is_cut_at(Arena *arena, const Repo *repo, const char *id) {
    const char *ends = file_read_text(arena, path_join(arena, repo->common_dir, "shallow"));
    return ends && strstr(ends, id);
}

int vcs_list_range(Repo *repo, Arena *arena, const char *typed, CommitList *commits, Error *error) {
    Range range = {typed};
    TRY(resolve_ends(repo, arena, &range, error));
    if (range.old) {
        TRY(check_ends(repo, arena, &range, error));
    }
    const char *which = range.old ? text_printf(arena, "%s..%s", range.old, range.new) : range.new;
    CommitList within = {0};
    const char *parent = NULL;
    TRY(add_commits(repo, arena, which, "--max-count=-1", &within, &parent, error));
    *commits = (CommitList){0};
    if (*parent) {
        TRY(add_commits(repo, arena, parent, "--max-count=1", commits, &parent, error));
    } else if (within.count > 0 && is_cut_at(arena, repo, within.items[0].id)) {
        return fail_shallow(&range, error);
    }
    LIST_ADD_ALL(arena, commits, &within);
    if (commits->count < 2) {
        error_set(error, ERROR_USAGE, "%s has only one commit, so there is nothing to compare",
                  typed);
        return FAIL_HINT(error, "to measure uncommitted edits: benchbook run --against HEAD");
    }
    return 0;
}
