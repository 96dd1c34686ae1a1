#include "notebook/experiment_choice.h"

#include "base/format.h"
#include "db/experiments.h"
#include "notebook/benchmarks.h"
#include "notebook/judging.h"
#include "notebook/refs.h"

static int find_latest(Project *project, Experiment **latest, Error *error) {
    const char *benchmark = NULL;
    ExperimentList all;
    TRY(project_benchmark(project, &benchmark, error));
    TRY(db_list_experiments(project->notebook, project->arena, benchmark, &all, error));
    if (all.count == 0) {
        error_set(error, ERROR_USAGE, "%s has no experiment yet", benchmark);
        return FAIL_HINT(error, "open one with: benchbook hypothesis TEXT");
    }
    const char *user = vcs_author(project->repo, project->arena);
    *latest = *LIST_LAST(&all);
    EACH (experiment, &all) {
        *latest = text_equal((*experiment)->author, user) ? *experiment : *latest;
    }
    return 0;
}

static int find_named(Project *project, const char *text, TestedChange *change, Error *error) {
    Ref ref;
    Run *run = NULL;
    TRY(ref_resolve(project, NULL, text, &ref, error));
    int64_t id = ref.experiment_id;
    if (!id) {
        TRY(ref_load(project, &ref, text, &run, error));
        id = run->experiment_id ? run->experiment_id : run->replicates_id;
    }
    if (id) {
        return db_load_experiment(project->notebook, project->arena, id, &change->experiment,
                                  error);
    }
    TRY(judge_run(project, project->arena, run, &change->comparison, error));
    if (!change->comparison) {
        error_set(error, ERROR_USAGE, "%s tests no hypothesis, and was compared with nothing",
                  format_id('r', run->id).text);
        return FAIL_HINT(error, "name an experiment, such as e3; `benchbook log` lists them");
    }
    return 0;
}

int tested_change_find(Project *project, const char *ref, TestedChange *change, Error *error) {
    *change = (TestedChange){0};
    if (ref) {
        TRY(find_named(project, ref, change, error));
    } else {
        TRY(find_latest(project, &change->experiment, error));
    }
    if (change->experiment) {
        TRY(judge_experiment(project, project->arena, change->experiment, RUN_WITH_SAMPLES,
                             &change->comparison, error));
    }
    if (!change->comparison) {
        error_set(error, ERROR_USAGE, "no run has tested %s",
                  change->experiment ? format_id('e', change->experiment->id).text : ref);
        return FAIL_HINT(error, "make the change, then: benchbook run");
    }
    return 0;
}
