#include "notebook/run_queries.h"

#include "db/goals.h"

#include <stdlib.h>

static const unsigned all_but_controls = OWN_ROLES | BIT(ROLE_VERSUS);

int run_find(Project *project, RunFilter query, int64_t *id, Error *error) {
    return db_find_run(project->notebook, &query, id, error);
}

int runs_find(Project *project, Arena *arena, RunFilter query, IdList *ids, Error *error) {
    return db_find_runs(project->notebook, arena, &query, ids, error);
}

int run_load_first(Project *project, Arena *arena, RunFilter query, RunDetail detail, Run **run,
                   Error *error) {
    int64_t id = 0;
    TRY(run_find(project, query, &id, error));
    return db_load_run(project->notebook, arena, id, detail, run, error);
}

static int by_side(const void *left, const void *right) {
    int64_t lead = (*(Run *const *)left)->side - (*(Run *const *)right)->side;
    return (lead > 0) - (lead < 0);
}

/* A merge may have stored them in another order. */
int runs_load_sides(Project *project, Arena *arena, RunFilter query, RunDetail detail,
                    RunList *runs, Error *error) {
    IdList ids = {0};
    *runs = (RunList){0};
    TRY(runs_find(project, arena, query, &ids, error));
    EACH (id, &ids) {
        Run *run = NULL;
        TRY(db_load_run(project->notebook, arena, *id, detail, &run, error));
        if (run) {
            LIST_ADD(arena, runs, run);
        }
    }
    if (runs->count > 1) {
        qsort((void *)runs->items, runs->count, sizeof(Run *), by_side);
    }
    return 0;
}

int run_find_preferred(Project *project, RunFilter query, const char *preferred, const char *within,
                       int64_t *id, Error *error) {
    const unsigned statuses[] = {BIT(RUN_COMPLETE), 0};
    const char *const benchmarks[] = {preferred, within};
    *id = 0;
    for (size_t i = 0; !*id && i < COUNT_OF(benchmarks) * COUNT_OF(statuses); i++) {
        query.benchmark = benchmarks[i / COUNT_OF(statuses)];
        query.statuses = statuses[i % COUNT_OF(statuses)];
        TRY(run_find(project, query, id, error));
    }
    return 0;
}

RunFilter runs_newest(const char *benchmark, size_t most) {
    return (RunFilter){.benchmark = benchmark, .limit = most, .with_replications = true};
}

RunFilter runs_last(const char *benchmark) {
    return (RunFilter){
        .benchmark = benchmark, .roles = all_but_controls, .with_replications = true};
}

RunFilter runs_at_commit(const char *commit, bool with_edits) {
    return (RunFilter){.commit = commit,
                       .roles = all_but_controls,
                       .without_tried_sides = true,
                       .without_edits = !with_edits,
                       .without_changed_code = !with_edits};
}

RunFilter runs_with_tree(const char *tree) {
    return (RunFilter){.tree = tree,
                       .roles = all_but_controls,
                       .without_tried_sides = true,
                       .without_changed_code = true};
}

RunFilter runs_labelled(const char *label) {
    return (RunFilter){.label = label};
}

RunFilter runs_forgotten(const char *benchmark, const char *label, int64_t experiment_id) {
    return (RunFilter){benchmark, label, .experiment_id = experiment_id, .only_forgotten = true,
                       .with_replications = true};
}

RunFilter runs_of_versus(const char *benchmark, bool wanted) {
    return (RunFilter){benchmark, .roles = wanted ? BIT(ROLE_VERSUS) : ~BIT(ROLE_VERSUS)};
}

static RunFilter runs_standing(const char *benchmark, unsigned statuses, int64_t older_than,
                               size_t most) {
    return (RunFilter){.benchmark = benchmark,
                       .older_than = older_than,
                       .roles = OWN_ROLES,
                       .statuses = statuses,
                       .without_discarded = true,
                       .without_historic = true,
                       .without_tried_sides = true,
                       .without_changed_code = true,
                       .limit = most};
}

RunFilter runs_current(const char *benchmark, const char *tree, unsigned statuses,
                       int64_t older_than, size_t most) {
    RunFilter query = runs_standing(benchmark, statuses, older_than, most);
    query.tree = tree;
    query.without_errands = true;
    return query;
}

int run_find_baseline(Project *project, const char *benchmark, int64_t *id, Error *error) {
    static const unsigned roles[] = {OWN_ROLES, BIT(ROLE_CONTROL)};
    RunFilter first = runs_fit_for_before(benchmark, true, 1);
    first.oldest_first = true;
    TRY(db_find_moved_baseline(project->notebook, benchmark, id, error));
    for (size_t i = 0; benchmark && !*id && i < COUNT_OF(roles); i++) {
        first.roles = roles[i];
        TRY(run_find(project, first, id, error));
    }
    return 0;
}

RunFilter runs_fit_for_before(const char *benchmark, bool with_old_code, size_t most) {
    RunFilter query = runs_standing(benchmark, BIT(RUN_COMPLETE), 0, most);
    query.without_historic = !with_old_code;
    return query;
}

RunFilter runs_of_code(const char *benchmark, const char *tree, bool with_controls) {
    unsigned roles = OWN_ROLES | (with_controls ? BIT(ROLE_CONTROL) : 0);
    return (RunFilter){benchmark,
                       .tree = tree,
                       .roles = roles,
                       .statuses = BIT(RUN_COMPLETE),
                       .without_tried_sides = true,
                       .without_changed_code = true};
}

RunFilter runs_own(const char *benchmark, bool with_old_code) {
    return (RunFilter){benchmark, .roles = OWN_ROLES, .without_historic = !with_old_code,
                       .without_tried_sides = true};
}

RunFilter runs_left_in_session(int64_t session_id) {
    return (RunFilter){.session_id = session_id, .oldest_first = true};
}

RunFilter runs_recorded_before(const Run *run) {
    return (RunFilter){run->benchmark, .older_than = run->id, .with_forgotten = true};
}

int run_load_previous(Project *project, const Run *run, Previous purpose, RunDetail detail,
                      Run **previous, Error *error) {
    RunFilter query = runs_standing(run->benchmark, BIT(RUN_COMPLETE), run->id, 1);
    if (purpose == PREVIOUS_OUTPUT) {
        query.roles = BIT(ROLE_MEASURED);
    } else if (purpose != PREVIOUS_TO_JUDGE) {
        query.without_discarded = query.without_historic = query.without_changed_code = false;
        query.statuses |= purpose == PREVIOUS_TO_COMPARE ? BIT(RUN_INTERRUPTED) : 0;
        query.roles = purpose == PREVIOUS_CODE ? all_but_controls : OWN_ROLES;
    }
    return run_load_first(project, project->arena, query, detail, previous, error);
}

RunFilter runs_of_experiment(int64_t experiment_id) {
    return (RunFilter){.experiment_id = experiment_id};
}

RunFilter runs_tried_for(int64_t experiment_id) {
    return (RunFilter){.experiment_id = experiment_id, .with_forgotten = true};
}

RunFilter runs_replicating(int64_t experiment_id) {
    return (RunFilter){.replicates_id = experiment_id,
                       .without_reference_side = true,
                       .with_forgotten = true,
                       .oldest_first = true};
}

RunFilter runs_attempted_like(const Run *run, int64_t older_than) {
    return (RunFilter){.tree = run->code.tree,
                       .definition = run->definition,
                       .experiment_id = run->experiment_id,
                       .older_than = older_than,
                       .with_forgotten = true,
                       .oldest_first = true};
}

RunFilter runs_repeating(const Run *run, bool only_complete, size_t most) {
    return (RunFilter){run->benchmark,
                       .tree = run->code.tree,
                       .definition = run->definition,
                       .statuses = only_complete ? BIT(RUN_COMPLETE) : 0,
                       .without_changed_code = true,
                       .limit = most};
}

RunFilter runs_controlled_by(const Run *control) {
    return (RunFilter){
        .session_id = control->session_id, .without_reference_side = true, .with_forgotten = true};
}

RunFilter runs_of_session(int64_t session_id) {
    return (RunFilter){.session_id = session_id, .with_forgotten = true, .oldest_first = true};
}

RunFilter runs_of_matrix(int64_t session_id) {
    return (RunFilter){.session_id = session_id, .only_of_matrix = true, .with_forgotten = true};
}

RunFilter runs_leading_matrices(const char *benchmark) {
    return (RunFilter){benchmark, .only_of_matrix = true, .only_reference_side = true};
}

RunFilter runs_picked_from(const Run *side) {
    return (RunFilter){side->benchmark, .repeats_id = side->id, .only_of_matrix = true,
                       .without_reference_side = true};
}

RunFilter runs_imported_from(const char *sha256, const char *benchmark, const char *commit) {
    return (RunFilter){benchmark, .commit = commit, .source_sha256 = sha256};
}

RunFilter runs_measured(const char *benchmark, size_t most) {
    return (RunFilter){benchmark, .roles = BIT(ROLE_MEASURED), .without_historic = true,
                       .without_tried_sides = true, .limit = most};
}
