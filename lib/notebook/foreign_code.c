#include "notebook/foreign_code.h"

#include "base/format.h"
#include "db/runs.h"
#include "db/sharing.h"
#include "measure/machine.h"
#include "notebook/consent.h"
#include "notebook/outgoing.h"
#include "vcs/history.h"
#include "vcs/landing.h"

int foreign_code_is_patch(Project *project, const Run *run, bool *is_patch, Error *error) {
    SCOPED_ARENA(scratch);
    const char *patch = NULL;
    if (project->repo && run->code.snapshot) {
        TRY(db_load_patch(project->notebook, &scratch, run->code.snapshot, &patch, error));
    }
    *is_patch = patch && !vcs_has_commit(project->repo, run->code.snapshot);
    return 0;
}

static int fail_absent(const Run *run, const char *lacking, Error *error) {
    error_set(error, ERROR_USAGE,
              "the code of %s needs the commit %.12s, which this repository lacks",
              format_id('r', run->id).text, lacking);
    return FAIL_HINT(error, "fetch its branch; or run `benchbook push` where it was measured, and "
                            "`benchbook pull` here");
}

/* The code will do without a file that was untracked there, and that was not seen to be read. */
static int check_withheld(Project *project, const Run *run, const StringList *withheld,
                          Error *error) {
    Arena *arena = project->arena;
    StringList untracked = code_untracked_files(arena, &run->code);
    StringList needed = {0};
    EACH (path, withheld) {
        if (strings_contain(&run->files_read, *path) ||
            (run->code.untracked && !strings_contain(&untracked, *path))) {
            LIST_ADD(arena, &needed, *path);
        }
    }
    if (needed.count > 0) {
        error_set(error, ERROR_USAGE, "the code of %s needs %s, which its clone withheld",
                  format_id('r', run->id).text, strings_summarise(arena, &needed, 8));
        return FAIL_HINT(error, "if that is no secret, its author can send it with: benchbook "
                                "push --with-untracked (or export)");
    }
    project_warn(project, "files-withheld",
                 "the code of %s is measured without %s, which its clone withheld",
                 format_id('r', run->id).text, strings_summarise(arena, withheld, 8));
    return 0;
}

/* Sets the tree, and leaves the snapshot unknown. */
static int apply_stored_patch(Project *project, const Run *run, Code *code, Error *error) {
    Arena *arena = project->arena;
    Formatted name = format_id('r', run->id);
    const char *patch = NULL;
    TRY(db_load_patch(project->notebook, arena, code->snapshot, &patch, error));
    if (code->commit && !vcs_has_commit(project->repo, code->commit)) {
        return fail_absent(run, code->commit, error);
    }
    if (!patch) {
        return fail_absent(run, code->snapshot, error);
    }
    StringList withheld = {0};
    patch_find_withheld(arena, patch, &withheld);
    if (withheld.count > 0) {
        TRY(check_withheld(project, run, &withheld, error));
    }
    const char *tree = NULL;
    bool is_empty = withheld.count > 0 && !strstr(patch, "\ndiff --git ");
    if (vcs_apply(project->repo, arena, code->commit, is_empty ? "" : patch, &tree, error) < 0) {
        error_add_context(error, "the patch of %s does not apply", name.text);
        return FAIL_HINT(error, "get the code itself, with `benchbook push` there and `pull` here");
    }
    if (withheld.count == 0 && !text_equal(tree, code->tree)) {
        error_set(error, ERROR_SYSTEM, "the patch of %s does not give the code that it measured",
                  name.text);
        return FAIL_HINT(error, "get the code itself, with `benchbook push` there and `pull` here");
    }
    code->tree = tree;
    code->snapshot = NULL;
    return 0;
}

static bool is_users_own(Project *project, const Run *run) {
    return (!run->author || text_equal(run->author, vcs_author(project->repo, project->arena))) &&
           text_equal(run->machine.host, machine_describe(project->arena).host);
}

/* What a record says of a snapshot is not relied on here, since anybody may have written it. */
static int describe_edits(Project *project, const RunCode *state, ForeignEdits *edits,
                          Error *error) {
    Repo *repo = project->repo;
    Arena *arena = project->arena;
    const Code *code = state->code;
    const char *base = code->commit;
    Code actual = {.tree = code->tree};
    if (code->snapshot) {
        TRY(vcs_resolve(repo, arena, code->snapshot, &actual, error));
    }
    if (base && !vcs_reaches(repo, REACH_BRANCHES, base)) {
        Code head;
        TRY(vcs_resolve(repo, arena, "HEAD", &head, error));
        TRY(vcs_merge_base(repo, arena, code->commit, head.commit, &base, error));
    }
    SCOPED_BUFFER(patch);
    TRY(vcs_diff_to_read(repo, base, actual.tree, &patch, error));
    *edits = (ForeignEdits){state->run->id, state->run->author, base, actual.tree,
                            buffer_copy(arena, &patch)};
    return 0;
}

static int offer_state(Project *project, const RunCode *state, Offer *offer, Error *error) {
    const Run *run = state->run;
    Code *code = state->code;
    if (!project->repo || !code->snapshot) {
        error_set(error, ERROR_USAGE, "the code of %s %s", format_id('r', run->id).text,
                  code->snapshot ? "is in a git repository, and this folder is in none"
                                 : "was not recorded");
        return FAIL_HINT(error, "code is recorded, and measured again, only in a git repository");
    }
    if (run->definition) {
        LIST_ADD(project->arena, &offer->definitions, *run->definition);
    }
    if (!vcs_has_commit(project->repo, code->snapshot)) {
        TRY(apply_stored_patch(project, run, code, error));
    } else if (is_users_own(project, run) ||
               vcs_reaches(project->repo, REACH_BRANCHES, code->snapshot)) {
        return 0;
    }
    ForeignEdits edits;
    TRY(describe_edits(project, state, &edits, error));
    if (*edits.patch) {
        LIST_ADD(project->arena, &offer->edits, edits);
    }
    return 0;
}

int foreign_code_admit(Project *project, const RunCode *states, size_t count, Error *error) {
    Offer offer = {0};
    for (size_t i = 0; i < count; i++) {
        TRY(offer_state(project, &states[i], &offer, error));
    }
    TRY(consent_require_offer(project, &offer, error));
    for (size_t i = 0; i < count; i++) {
        if (!states[i].code->snapshot) {
            TRY(vcs_make_snapshot(project->repo, project->arena, states[i].code, error));
        }
    }
    return 0;
}

int foreign_code_is_pulled(const Project *project, const Code *code, bool *is_pulled,
                           int64_t *run_id, Error *error) {
    *is_pulled = false;
    if (project->notebook) {
        TRY(db_find_pulled(project->notebook, code->snapshot, is_pulled, run_id, error));
    }
    *is_pulled = *is_pulled && !vcs_reaches(project->repo, REACH_BRANCHES, code->snapshot);
    return 0;
}

int foreign_code_admit_pulled(Project *project, const Code *code, Error *error) {
    bool is_pulled = false;
    int64_t run_id = 0;
    TRY(foreign_code_is_pulled(project, code, &is_pulled, &run_id, error));
    if (!is_pulled) {
        return 0;
    }
    Run *run = NULL;
    TRY(db_load_run(project->notebook, project->arena, run_id, RUN_WITHOUT_SAMPLES, &run, error));
    Code pulled = *code;
    ForeignEdits edits;
    TRY(describe_edits(project, &(RunCode){run ? run : &(Run){0}, &pulled}, &edits, error));
    return *edits.patch ? consent_require_offer(project, &(Offer){.edits = {&edits, 1}}, error) : 0;
}
