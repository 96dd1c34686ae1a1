#include "notebook/reverting.h"

#include "base/file.h"
#include "base/format.h"
#include "base/map.h"
#include "base/path.h"
#include "notebook/before.h"
#include "notebook/consent.h"
#include "notebook/run_queries.h"
#include "notebook/work_tree.h"
#include "vcs/graft.h"
#include "vcs/restoring.h"

#define BY_HAND "undo the change yourself, and conclude without --revert"

static int load_states(Project *project, const Experiment *experiment, Code *before, Run **tried,
                       Error *error) {
    Run *run = NULL;
    TRY(run_load_first(project, project->arena, runs_tried_for(experiment->id), RUN_WITHOUT_SAMPLES,
                       tried, error));
    TRY(db_load_run(project->notebook, project->arena, experiment->before_id, RUN_WITHOUT_SAMPLES,
                    &run, error));
    if (!*tried) {
        error_set(error, ERROR_USAGE, "no run has tested %s, so what it changed is not on record",
                  format_id('e', experiment->id).text);
        return FAIL_HINT(error, BY_HAND);
    }
    *before = run ? run->code : (Code){0};
    if (!run && project->repo && experiment->before_commit) {
        TRY(vcs_resolve(project->repo, project->arena, experiment->before_commit, before, error));
    }
    if (!project->repo || !vcs_has_commit(project->repo, before->snapshot) ||
        !vcs_has_commit(project->repo, (*tried)->code.snapshot)) {
        error_set(error, ERROR_USAGE, "git has no record here of the code before and after %s",
                  format_id('e', experiment->id).text);
        return FAIL_HINT(error, BY_HAND);
    }
    return 0;
}

static int paths_between(Project *project, const Code *one, const Code *other, Map *paths,
                         Error *error) {
    StringList list = {0};
    TRY(vcs_changed_paths(project->repo, project->arena, one->snapshot, other->snapshot, &list,
                          error));
    *paths = map_of(project->arena, &list);
    return 0;
}

/* Those that the user has put back already are left out. */
static int choose_paths(Project *project, const Code *before, const Run *tried, const Code *now,
                        StringList *paths, Error *error) {
    Arena *arena = project->arena;
    StringList changed = {0};
    StringList edited = {0};
    Map not_as_before;
    Map not_as_measured;
    TRY(vcs_changed_paths(project->repo, arena, before->snapshot, tried->code.snapshot, &changed,
                          error));
    TRY(paths_between(project, before, now, &not_as_before, error));
    TRY(paths_between(project, &tried->code, now, &not_as_measured, error));
    EACH (path, &changed) {
        if (!map_find(&not_as_before, *path, NULL)) {
            continue;
        }
        if (file_exists(text_printf(arena, "%s/%s/.git", project->root, *path))) {
            error_set(error, ERROR_USAGE, "the change is partly in the submodule %s", *path);
            return FAIL_HINT(error, BY_HAND);
        }
        StringList *list = map_find(&not_as_measured, *path, NULL) ? &edited : paths;
        LIST_ADD(arena, list, *path);
    }
    if (edited.count > 0) {
        error_set(error, ERROR_USAGE, "%s %s edited since %s measured it, so nothing was changed",
                  strings_summarise(arena, &edited, 6), edited.count == 1 ? "was" : "were",
                  format_id('r', tried->id).text);
        return FAIL_HINT(error, "measure those edits too with `benchbook run`, or " BY_HAND);
    }
    return 0;
}

static int restore_files(Project *project, const Code *before, const Run *tried, Reversal *reversal,
                         Error *error) {
    Code now;
    TRY(work_tree_capture(project, tried->definition, &now, error));
    if (!now.snapshot) {
        return FAIL(error, ERROR_SYSTEM, "the work tree cannot be saved first: %s", now.remark);
    }
    TRY(choose_paths(project, before, tried, &now, &reversal->paths, error));
    if (reversal->paths.count == 0) {
        return 0;
    }
    Code restored = now;
    TRY(vcs_keep(project->repo, &now, error));
    TRY(vcs_graft(project->repo, project->arena, before, &reversal->paths, &restored, error));
    if (vcs_restore(project->repo, &now, &restored, error) < 0) {
        return FAIL_HINT(error, BY_HAND);
    }
    reversal->undo = vcs_restore_command(project->repo, project->arena, &restored, &now);
    return 0;
}

int revert_ask_consent(Project *project, const Experiment *experiment, Error *error) {
    const Definition *dropped = NULL;
    const Definition *old = NULL;
    TRY(before_find_way_back(project, experiment, &dropped, &old, error));
    return old ? consent_require(project, old, error) : 0;
}

/* The files come last, since only they cannot be rolled back. */
int experiment_revert(Project *project, const Experiment *experiment, Reversal *reversal,
                      Error *error) {
    Code before;
    Run *tried = NULL;
    const Definition *dropped = NULL;
    const Definition *old = NULL;
    *reversal = (Reversal){0};
    TRY(load_states(project, experiment, &before, &tried, error));
    TRY(before_find_way_back(project, experiment, &dropped, &old, error));
    if (old) {
        Definition *restored = NEW(project->arena, Definition);
        *restored = definition_with(old, TRAIT_CRITERION, dropped);
        reversal->dropped = dropped;
        reversal->restored = restored;
        TRY(consent_record(project, restored, error));
        TRY(db_use_benchmark(project->notebook, &(Benchmark){experiment->benchmark, restored},
                             error));
    }
    return restore_files(project, &before, tried, reversal, error);
}
