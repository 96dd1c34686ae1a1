#include "notebook/current.h"

#include "analysis/comparison.h"
#include "db/experiments.h"
#include "notebook/own_code.h"
#include "notebook/run_queries.h"
#include "stats/unpaired.h"

enum {
    MOST_QUICK_LOOKS = 20
};

int run_require_case(Project *project, const Run *run, const char *name, const Case **item,
                     Error *error) {
    *item = run_find_case(run, name);
    if (*item) {
        return 0;
    }
    StringList names = {0};
    EACH (other, &run->cases) {
        LIST_ADD(project->arena, &names, other->name);
    }
    error_set(error, ERROR_USAGE, "%s has no case '%s'", run->benchmark, name);
    return FAIL_HINT(error, "its cases are %s", strings_summarise(project->arena, &names, 10));
}

int run_was_kept(Notebook *notebook, const Run *run, bool *kept, Error *error) {
    SCOPED_ARENA(scratch);
    Experiment *experiment = NULL;
    TRY(db_load_experiment(notebook, &scratch, run->experiment_id, &experiment, error));
    *kept = experiment && experiment->decision == DECISION_KEEP;
    return 0;
}

static bool has_samples_for_interval(const Run *run) {
    EACH (item, &run->cases) {
        if (item->samples.count < UNPAIRED_FEWEST) {
            return false;
        }
    }
    return true;
}

/* Or an interrupted one: one may stop a long run with Ctrl-C and keep the change on what it showed.
 */
static int find_latest_complete(Project *project, const char *benchmark, int64_t *id,
                                Error *error) {
    const unsigned ended = BIT(RUN_COMPLETE) | BIT(RUN_INTERRUPTED);
    int64_t complete_id = 0;
    TRY(run_find(project, runs_current(benchmark, NULL, BIT(RUN_COMPLETE), 0, 1), &complete_id,
                 error));
    for (*id = 0;;) {
        TRY(run_find(project, runs_current(benchmark, NULL, ended, *id, 1), id, error));
        if (*id == complete_id) {
            return 0;
        }
        SCOPED_ARENA(scratch);
        Run *run = NULL;
        bool kept = false;
        TRY(db_load_run(project->notebook, &scratch, *id, RUN_WITH_SAMPLES, &run, error));
        if (run) {
            TRY(run_was_kept(project->notebook, run, &kept, error));
        }
        if (!run || (kept && has_samples_for_interval(run))) {
            return 0;
        }
    }
}

/* A quick look with -n 3 does not displace a proper run of the very same thing just before it. */
static int prefer_longer_repeat(Project *project, Arena *arena, const Run **current, Error *error) {
    const Run *latest = *current;
    if (!latest || has_samples_for_interval(latest)) {
        return 0;
    }
    IdList ids = {0};
    TRY(runs_find(
        project, arena,
        runs_current(latest->benchmark, NULL, BIT(RUN_COMPLETE), latest->id, MOST_QUICK_LOOKS),
        &ids, error));
    EACH (id, &ids) {
        Run *earlier = NULL;
        TRY(db_load_run(project->notebook, arena, *id, RUN_WITH_SAMPLES, &earlier, error));
        if (!earlier || !runs_are_identical(earlier, latest) ||
            !runs_have_same_inputs(earlier, latest) ||
            machine_changes(arena, &earlier->machine, &latest->machine).count > 0) {
            break;
        }
        if (has_samples_for_interval(earlier)) {
            *current = earlier;
            break;
        }
    }
    return 0;
}

int current_run_load(Project *project, Arena *arena, const char *benchmark, const Run **current,
                     WorkTreeState *state, Error *error) {
    int64_t id = 0;
    WorkTreeState unwanted;
    Run *latest = NULL;
    TRY(find_latest_complete(project, benchmark, &id, error));
    TRY(own_code_find_run(project, benchmark, &id, state ? state : &unwanted, error));
    TRY(db_load_run(project->notebook, arena, id, RUN_WITH_SAMPLES, &latest, error));
    *current = latest;
    return prefer_longer_repeat(project, arena, current, error);
}
