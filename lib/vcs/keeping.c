#include "vcs/keeping.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "vcs/backend.h"
#include "vcs/objects.h"

#include <string.h>

#define SNAPSHOT_REFS "refs/benchbook/snapshots/"
#define FOLDED_REFS "refs/benchbook/folded/"

enum {
    MOST_REFS = 64
};

/* Older than a snapshot, so that git's walks, which go by date, end before they open the next. */
static const char fold_time[] = "631152000";

/* Makes a line of commits, each with the last one and some more of `commits` as its parents. */
static int join(Repo *repo, Arena *arena, const StringList *commits, const char **last,
                Error *error) {
    OwnCommit fold = {.time = fold_time, .subject = "benchbook: snapshots that are kept"};
    TRY(repo_write_tree(repo, arena, &(StringList){0}, &fold.tree, error));
    EACH (commit, commits) {
        LIST_ADD(arena, &fold.parents, *commit);
        if (fold.parents.count > MOST_REFS || commit == LIST_LAST(commits)) {
            TRY(repo_write_commit(repo, arena, &fold, last, error));
            fold.parents.items[0] = *last;
            fold.parents.count = 1;
        }
    }
    return 0;
}

static int fold(Repo *repo, const char *spared, Error *error) {
    SCOPED_ARENA(scratch);
    StringList refs;
    GitCall list = {WORDS("for-each-ref", "--format=%(objectname) %(objecttype) %(refname)",
                          FOLDED_REFS, SNAPSHOT_REFS)};
    TRY(repo_git_lines(repo, &scratch, list, NULL, &refs, error));
    StringList commits = {0};
    StringList orders = {0};
    EACH (ref, &refs) {
        const char *id = text_copy_part(&scratch, *ref, strcspn(*ref, " "));
        const char *name = text_after(*ref + strlen(id), " commit ");
        /* A ref that somebody has named otherwise is theirs. */
        if (name && text_equal(path_name(name), id) && !text_equal(id, spared)) {
            LIST_ADD(&scratch, &commits, id);
            LIST_ADD(&scratch, &orders, text_printf(&scratch, "delete %s %s", name, id));
        }
    }
    if (commits.count <= MOST_REFS) {
        return 0;
    }
    const char *last = NULL;
    TRY(join(repo, &scratch, &commits, &last, error));
    /* git makes a ref before it deletes any, so even a crash loses nothing. */
    LIST_ADD(&scratch, &orders, text_printf(&scratch, "update " FOLDED_REFS "%s %s", last, last));
    return repo_update_refs(repo, &orders, error);
}

void vcs_fold_snapshots(Repo *repo, const char *spared) {
    fold(repo, spared, IGNORED_ERROR);
}

int repo_keep(Repo *repo, const char *commit, Error *error) {
    SCOPED_ARENA(scratch);
    const char *name = text_printf(&scratch, SNAPSHOT_REFS "%s", commit);
    if (file_exists(path_join(&scratch, repo->common_dir, name))) {
        return 0;
    }
    TRY(BACKEND(set_ref, repo, name, commit, error));
    vcs_fold_snapshots(repo, commit);
    return 0;
}

int repo_keep_all(Repo *repo, const StringList *commits, Error *error) {
    SCOPED_ARENA(scratch);
    StringList orders = {0};
    EACH (commit, commits) {
        LIST_ADD(&scratch, &orders,
                 text_printf(&scratch, "update " SNAPSHOT_REFS "%s %s", *commit, *commit));
    }
    return repo_update_refs(repo, &orders, error);
}
