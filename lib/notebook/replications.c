#include "notebook/replications.h"

#include "analysis/comparison_outcome.h"
#include "base/format.h"
#include "notebook/judging.h"

/* Its own code may lack files that were withheld, so the run that it repeats is what tells. */
static int is_of_same_change(Project *project, const Run *run, const Run *original, bool *is_same,
                             Error *error) {
    SCOPED_ARENA(scratch);
    Run *repeated = NULL;
    TRY(db_load_run(project->notebook, &scratch, run->repeats_id, RUN_WITHOUT_SAMPLES, &repeated,
                    error));
    const Run *model = repeated ? repeated : run;
    *is_same = code_same(&model->code, &original->code) &&
               definition_equal(model->definition, original->definition);
    return 0;
}

static int load_one(Project *project, int64_t id, const Experiment *experiment,
                    const Comparison *original, Replication *replication, Error *error) {
    SCOPED_ARENA(scratch);
    Run *outline = NULL;
    Run *run = NULL;
    Comparison *comparison = NULL;
    TRY(db_load_run(project->notebook, project->arena, id, RUN_WITHOUT_SAMPLES, &outline, error));
    TRY(db_load_run(project->notebook, &scratch, id, RUN_WITH_TIMES, &run, error));
    TRY(judge_run_alone(project, &scratch, run, &comparison, error));
    *replication = (Replication){
        outline, metric_copy(project->arena, run_judged_metric(&scratch, run)),
        estimate_without_interval(NAN), .agreement = agreement_of(original, comparison)};
    if (comparison) {
        comparison_test_hypothesis(comparison, experiment->expect);
        replication->speedup = comparison->speedup;
        replication->verdict = comparison->verdict;
        replication->outcome = comparison->outcome;
    }
    if (comparison && original) {
        bool is_same = false;
        TRY(is_of_same_change(project, run, original->after, &is_same, error));
        is_same = is_same && text_equal(comparison->metric->name, original->metric->name);
        replication->agreement = is_same ? replication->agreement : AGREEMENT_OTHER_CODE;
        replication->has_other_inputs = !runs_have_same_inputs(run, original->after);
    }
    return 0;
}

int replications_load(Project *project, const Experiment *experiment, const Comparison *original,
                      ReplicationList *replications, Error *error) {
    IdList ids = {0};
    *replications = (ReplicationList){0};
    TRY(runs_find(project, project->arena, runs_replicating(experiment->id), &ids, error));
    EACH (id, &ids) {
        Replication replication;
        TRY(load_one(project, *id, experiment, original, &replication, error));
        LIST_ADD(project->arena, replications, replication);
    }
    return 0;
}

int replication_refuse(const Run *run, const char *purpose, Error *error) {
    if (!run || !run->replicates_id) {
        return 0;
    }
    error_set(error, ERROR_USAGE, "%s only repeats %s, so it cannot be %s",
              format_id('r', run->id).text, format_id('e', run->replicates_id).text, purpose);
    return FAIL_HINT(error, "measure that code as a run of its own: benchbook run --at %s",
                     format_id('r', run->id).text);
}
