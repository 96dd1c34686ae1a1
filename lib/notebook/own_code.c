#include "notebook/own_code.h"

#include "analysis/chain.h"
#include "base/map.h"
#include "db/experiments.h"
#include "notebook/benchmark_choice.h"
#include "notebook/run_queries.h"
#include "notebook/work_tree.h"
#include "vcs/history.h"

enum {
    MOST_RUNS_PLACED = 50,
    MOST_COMMITS = 1000,
};

/* Whether any file that `code` edited has changed since its commit in `own` too. */
static bool may_have_edits(Project *project, const Code *own, const Code *code) {
    SCOPED_ARENA(scratch);
    StringList edited = {0};
    StringList since = {0};
    Error ignored;
    if (vcs_changed_paths(project->repo, &scratch, code->commit, code->snapshot, &edited,
                          &ignored) < 0 ||
        vcs_changed_paths(project->repo, &scratch, code->commit, own->snapshot, &since, &ignored) <
            0) {
        return false;
    }
    Map has_changed = map_of(&scratch, &since);
    EACH (path, &edited) {
        if (map_find(&has_changed, *path, NULL)) {
            return true;
        }
    }
    return false;
}

/* How far back from HEAD a run's code lies; SIZE_MAX outside its history. Edits lie between their
 * commit and the next. */
static size_t distance_of(const Map *places, const Code *code) {
    size_t place = 0;
    if (code->tree && map_find(places, code->tree, &place)) {
        return 2 * place + 1;
    }
    return code->commit && map_find(places, code->commit, &place) ? 2 * place : SIZE_MAX;
}

static int find_nearest(Project *project, const char *benchmark, const Code *own, int64_t *id,
                        Error *error) {
    SCOPED_ARENA(scratch);
    Map places = {0};
    IdList ids = {0};
    if (!own->commit || vcs_place_ancestors(project->repo, &scratch, own->commit, MOST_COMMITS,
                                            &places, IGNORED_ERROR) < 0) {
        return 0;
    }
    TRY(runs_find(project, &scratch,
                  runs_current(benchmark, NULL, BIT(RUN_COMPLETE), 0, MOST_RUNS_PLACED), &ids,
                  error));
    size_t least = SIZE_MAX;
    EACH (each, &ids) {
        Run *run = NULL;
        TRY(db_load_run(project->notebook, &scratch, *each, RUN_WITHOUT_SAMPLES, &run, error));
        size_t distance = run ? distance_of(&places, &run->code) : SIZE_MAX;
        /* As after a rebase, which leaves only older runs in the history. */
        if (run && least == SIZE_MAX && distance == SIZE_MAX && own->branch &&
            text_equal(run->code.branch, own->branch) &&
            vcs_has_commit(project->repo, run->code.snapshot)) {
            *id = *each;
            return 0;
        }
        bool is_of_edits = distance % 2 == 0;
        if (run && distance < least && is_of_edits && !may_have_edits(project, own, &run->code)) {
            distance += 3; /* behind the commit that they were made on */
        }
        *id = distance < least ? *each : *id;
        least = distance < least ? distance : least;
    }
    return 0;
}

/* Files that git does not track and that `code` lacks, such as a report, are listed apart. */
static int tell_apart(Project *project, const Code *code, const Code *own, WorkTreeState *state,
                      Error *error) {
    Arena *arena = project->arena;
    StringList differing = {0};
    StringList edited = {0};
    StringList untracked = {0};
    state->differing = state->new_files = (StringList){0};
    TRY(vcs_changed_paths(project->repo, arena, code->snapshot, own->snapshot, &differing, error));
    if (code->dirty) {
        TRY(vcs_changed_paths(project->repo, arena, code->commit, code->snapshot, &edited, error));
    }
    if (own->dirty) {
        TRY(vcs_list_untracked(project->repo, arena, &untracked, error));
    }
    Map was_there = map_of(arena, &edited);
    Map is_untracked = map_of(arena, &untracked);
    EACH (path, &differing) {
        bool is_new = map_find(&is_untracked, *path, NULL) && !map_find(&was_there, *path, NULL);
        LIST_ADD(arena, is_new ? &state->new_files : &state->differing, *path);
    }
    state->is_measured = state->differing.count == 0;
    return 0;
}

/* Code that this repository lacks is simply other code. */
static int try_run(Project *project, int64_t id, const Code *own, WorkTreeState *state,
                   Error *error) {
    SCOPED_ARENA(scratch);
    Run *run = NULL;
    TRY(db_load_run(project->notebook, &scratch, id, RUN_WITHOUT_SAMPLES, &run, error));
    if (run && run->code.snapshot) {
        tell_apart(project, &run->code, own, state, IGNORED_ERROR);
    }
    return 0;
}

static int find_other_run(Project *project, const char *benchmark, const Code *own,
                          WorkTreeState *state, Error *error) {
    SCOPED_ARENA(scratch);
    Run *run = NULL;
    Experiment *experiment = NULL;
    TRY(run_load_first(project, &scratch, runs_of_code(benchmark, own->tree, true),
                       RUN_WITHOUT_SAMPLES, &run, error));
    TRY(db_load_experiment(project->notebook, &scratch, run ? run->experiment_id : 0, &experiment,
                           error));
    state->other_id = run ? run->id : 0;
    state->discarded_id =
        experiment && experiment->decision == DECISION_DISCARD ? experiment->id : 0;
    return 0;
}

static int find_by_code(Project *project, const char *benchmark, const Code *own, int64_t *id,
                        WorkTreeState *state, Error *error) {
    int64_t same_id = 0;
    TRY(run_find(project, runs_current(benchmark, own->tree, BIT(RUN_COMPLETE), 0, 1), &same_id,
                 error));
    if (same_id) {
        *id = same_id;
        state->is_measured = true;
        return 0;
    }
    TRY(try_run(project, *id, own, state, error));
    if (*id && !state->is_measured) {
        TRY(find_nearest(project, benchmark, own, id, error));
        TRY(try_run(project, *id, own, state, error));
    }
    return 0;
}

/* As with a matrix's winner that was kept but not adopted. */
static int compare_definitions(Project *project, int64_t id, const Definition *definition,
                               WorkTreeState *state, Error *error) {
    SCOPED_ARENA(scratch);
    Run *run = NULL;
    TRY(db_load_run(project->notebook, &scratch, id, RUN_WITHOUT_SAMPLES, &run, error));
    if (!run || !run->definition || !definition ||
        project_masks_to(project, definition, run->definition)) {
        return 0;
    }
    Definition running = definition_without_criteria(definition);
    Run today = *run;
    today.definition = &running;
    if (!text_equal(chain_state(&scratch, run), chain_state(&scratch, &today))) {
        state->redefined = definition_changes(project->arena, run->definition, definition);
        state->is_measured = false;
    }
    return 0;
}

int own_code_find_run(Project *project, const char *benchmark, int64_t *id, WorkTreeState *state,
                      Error *error) {
    SCOPED_ARENA(scratch);
    Run *latest = NULL;
    *state = (WorkTreeState){0};
    TRY(db_load_run(project->notebook, &scratch, *id, RUN_WITHOUT_SAMPLES, &latest, error));
    /* Of another tool's results, it is not known what code they are of. */
    if (!project->repo || (latest && !latest->code.tree)) {
        return 0;
    }
    const Definition *definition = NULL;
    Code own;
    benchmark_find_definition(project, benchmark, &definition, IGNORED_ERROR);
    TRY(work_tree_look(project, definition, &own, error));
    if (!own.tree) {
        return 0;
    }
    state->tree = own.tree;
    state->is_measured = latest && code_same(&latest->code, &own);
    if (!state->is_measured) {
        TRY(find_by_code(project, benchmark, &own, id, state, error));
    }
    TRY(compare_definitions(project, *id, definition, state, error));
    return state->is_measured ? 0 : find_other_run(project, benchmark, &own, state, error);
}
