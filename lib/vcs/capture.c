/* The work tree as a commit. A submodule is captured in its own repository, and the snapshot above
 * names that snapshot. */
#include "base/path.h"
#include "base/text.h"
#include "base/words.h"
#include "vcs/selection.h"

typedef struct {
    Repo *top;
    Selection selection;
} Capture;

static int capture_repo(Capture *capture, Repo *repo, Arena *arena, Code *code, Error *error);

static int capture_submodules(Capture *capture, const Repo *repo, TreeEdits *edits, Error *error) {
    Arena *arena = capture->selection.arena;
    EACH (link, &edits->survey->submodules) {
        const char *folder = path_join(arena, repo->work_tree, link->path);
        SCOPED_REPO Repo *submodule = repo_open_at(folder);
        Code code = {0};
        if (submodule && capture_repo(capture, submodule, arena, &code, error) < 0) {
            return FAIL_CONTEXT(error, "submodule %s", link->path);
        }
        if (code.snapshot && !text_equal(code.snapshot, link->commit)) {
            LIST_ADD(arena, &edits->submodules, (Gitlink){link->path, code.snapshot});
        }
        if (code.snapshot) {
            Arena *lasting = &capture->top->arena;
            LIST_ADD(lasting, &capture->top->unkept,
                     (Gitlink){text_copy(lasting, folder), text_copy(lasting, code.snapshot)});
        }
    }
    return 0;
}

/* Turns clean code into the work tree's. */
static int capture_edits(Capture *capture, Repo *repo, Arena *arena, Code *code, Error *error) {
    Arena *scratch = capture->selection.arena;
    TreeSurvey survey;
    TRY(BACKEND(survey, repo, scratch, &survey, error));
    TreeEdits edits = {&survey, selection_choose(&capture->selection, repo, &survey)};
    TRY(capture_submodules(capture, repo, &edits, error));
    if (!survey.staged && edits.paths.count == 0 && edits.submodules.count == 0) {
        return 0;
    }
    const char *tree = NULL;
    TRY(BACKEND(write_tree, repo, scratch, &edits, &tree, error));
    if (text_equal(tree, code->tree)) {
        return 0;
    }
    code->dirty = true;
    code->tree = text_copy(arena, tree);
    TRY(BACKEND(commit, repo, arena, code, error));
    StringList changed;
    TRY(vcs_changed_paths(repo, scratch, code->commit, code->snapshot, &changed, error));
    code->changed_files = (int64_t)changed.count;
    return 0;
}

static int capture_repo(Capture *capture, Repo *repo, Arena *arena, Code *code, Error *error) {
    TRY(BACKEND(read_commit, repo, arena, "HEAD", code, error));
    TRY(BACKEND(branch, repo, arena, "HEAD", &code->branch, error));
    return repo->work_tree ? capture_edits(capture, repo, arena, code, error)
                           : FAIL(error, ERROR_SYSTEM, "the repository has no work tree");
}

void vcs_capture(Repo *repo, Arena *arena, const SnapshotRules *rules, Code *code,
                 StringList *untracked) {
    SCOPED_ARENA(scratch);
    const char *top = repo->work_tree ? repo->work_tree : repo->git_dir;
    Capture capture = {repo, selection_start(&scratch, top, rules)};
    Error error;
    *code = (Code){0};
    if (capture_repo(&capture, repo, arena, code, &error) < 0) {
        code->snapshot = code->tree = NULL;
        code->dirty = code->commit != NULL;
        code->remark = text_printf(arena, "%s: %s%s%s",
                                   code->commit ? "uncommitted edits are unknown"
                                                : "the state of the code is unknown",
                                   error.message, error.hint[0] ? "; " : "", error.hint);
    } else {
        code->remark = text_copy(arena, selection_remark(&capture.selection, &scratch));
        code->untracked =
            code->dirty ? words_join(arena, &capture.selection.untracked[FATE_TAKEN]) : NULL;
    }
    if (untracked) {
        *untracked = (StringList){0};
        for (Fate fate = 0; fate < FATE_COUNT; fate++) {
            EACH (path, &capture.selection.untracked[fate]) {
                LIST_ADD(arena, untracked, text_copy(arena, *path));
            }
        }
        strings_sort(untracked);
    }
}
