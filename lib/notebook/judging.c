#include "notebook/judging.h"

#include "analysis/comparison_outcome.h"
#include "db/experiments.h"

/* Learning the drift reads only the latest repeats, so that it costs the same in any notebook. */
enum {
    MOST_DRIFT_CANDIDATES = 24,
    MOST_DRIFT_RUNS = 10,
};

typedef struct {
    Project *project;
    Arena *arena;
    RunDetail detail; /* of the runs that it loads for its result */
} Judge;

static int learn_drift_from(const Judge *judge, const Run *model, Drift *drift, Error *error) {
    SCOPED_ARENA(scratch);
    IdList ids = {0};
    if (model->id != 0 && model->code.tree) {
        TRY(runs_find(judge->project, &scratch, runs_repeating(model, true, MOST_DRIFT_CANDIDATES),
                      &ids, error));
    }
    RunList repeats = {0};
    for (size_t i = 0; ids.count >= DRIFT_FEWEST_RUNS && i < ids.count; i++) {
        Run *run = NULL;
        TRY(db_load_run(judge->project->notebook, &scratch, ids.items[i], RUN_WITHOUT_SAMPLES, &run,
                        error));
        if (run && repeats.count < MOST_DRIFT_RUNS && drift_can_learn_from(model, run, &repeats)) {
            LIST_ADD(&scratch, &repeats, run);
        }
    }
    if (repeats.count >= DRIFT_FEWEST_RUNS && repeats.count > drift->runs) {
        EACH (run, &repeats) {
            TRY(db_load_run(judge->project->notebook, &scratch, (*run)->id,
                            RUN_WITH_METRIC(default_metric->name), run, error));
        }
        *drift = drift_learned(&repeats, default_metric);
    }
    return 0;
}

static int find_drift(const Judge *judge, const Run *before, const Run *after, Drift *drift,
                      Error *error) {
    *drift = judge->project->drift;
    if (drift->source == DRIFT_GIVEN) {
        return 0;
    }
    *drift = drift_default();
    /* Repeats on one machine say nothing of the way to another, or to a file from who knows where.
     * Nor do their wall times say how another metric drifts. */
    if (runs_are_paired(before, after) || before->id == 0 || after->id == 0 ||
        !criteria_are_default(&after->criteria) ||
        machine_changes(judge->arena, &before->machine, &after->machine).count > 0) {
        return 0;
    }
    TRY(learn_drift_from(judge, before, drift, error));
    return code_same(&before->code, &after->code) ? 0
                                                  : learn_drift_from(judge, after, drift, error);
}

/* A control is given today's cases, which surprises someone whose change is a parameter. */
static int note_recorded_parameters(const Judge *judge, Comparison *comparison, Error *error) {
    const Run *control = comparison->before;
    if (!comparison->controlled || control->role != ROLE_CONTROL || control->repeats_id == 0 ||
        !control->definition || !definition_get(control->definition, SETTING_PARAM)) {
        return 0;
    }
    SCOPED_ARENA(scratch);
    Run *original = NULL;
    TRY(db_load_run(judge->project->notebook, &scratch, control->repeats_id, RUN_WITHOUT_SAMPLES,
                    &original, error));
    if (original && original->definition && definition_get(original->definition, SETTING_PARAM)) {
        StringList changes =
            definition_changes(&scratch, original->definition, control->definition);
        if (strings_contain(&changes, settings[SETTING_PARAM].name)) {
            comparison->recorded_parameters =
                strings_join(judge->arena, &original->definition->values[SETTING_PARAM], " ");
        }
    }
    return 0;
}

static int compare(const Judge *judge, const Run *before, const Run *after, Comparison **comparison,
                   Error *error) {
    Drift drift;
    TRY(find_drift(judge, before, after, &drift, error));
    *comparison =
        comparison_new(judge->arena, before, after, run_judged_metric(judge->arena, after), drift);
    return note_recorded_parameters(judge, *comparison, error);
}

static int test_hypothesis(const Judge *judge, const Experiment *experiment, Comparison *comparison,
                           Error *error) {
    /* One source can build to different bytes in two folders, so the control is not the only run
     * that can show that nothing changed. */
    if (!comparison->nothing_changed && experiment->before_id != 0 &&
        code_same(&comparison->before->code, &comparison->after->code)) {
        Run *original = NULL;
        TRY(db_load_run(judge->project->notebook, judge->arena, experiment->before_id,
                        RUN_WITHOUT_SAMPLES, &original, error));
        if (original) {
            comparison_check_unchanged(comparison, original);
        }
    }
    comparison->experiment_is_open = !experiment->closed_at;
    comparison->metric_is_fixed = experiment->criteria.judged || experiment->parts.count > 0;
    comparison_test_hypothesis(comparison, experiment->expect);
    return 0;
}

static int64_t reference_of(const Run *run, const Experiment *experiment) {
    if (run->control_id != 0 || !experiment) {
        return run->control_id;
    }
    return experiment->before_id == run->id ? 0 : experiment->before_id;
}

/* Leaves other attempts aside. `experiment` is the run's, or NULL. */
static int judge_alone(const Judge *judge, const Experiment *experiment, const Run *run,
                       Comparison **comparison, Error *error) {
    *comparison = NULL;
    Run *before = NULL;
    int64_t before_id = reference_of(run, experiment);
    if (before_id != 0) {
        RunDetail detail = criteria_are_default(&run->criteria) ? judge->detail : RUN_WITH_SAMPLES;
        TRY(db_load_run(judge->project->notebook, judge->arena, before_id, detail, &before, error));
    }
    if (!before) {
        return 0;
    }
    TRY(compare(judge, before, run, comparison, error));
    return experiment ? test_hypothesis(judge, experiment, *comparison, error) : 0;
}

static int add_attempt(const Judge *judge, const Experiment *experiment, int64_t id,
                       Comparison *comparison, Error *error) {
    SCOPED_ARENA(scratch);
    Judge passing = {judge->project, &scratch, RUN_WITH_METRIC(default_metric->name)};
    Run *run = NULL;
    Comparison *other = NULL;
    TRY(db_load_run(judge->project->notebook, &scratch, id, RUN_WITH_METRIC(default_metric->name),
                    &run, error));
    if (run && runs_are_attempts_at_one_change(run, comparison->after)) {
        TRY(judge_alone(&passing, experiment, run, &other, error));
    }
    if (other && other->outcome != OUTCOME_NONE &&
        text_equal(other->metric->name, comparison->metric->name)) {
        comparison_add_attempt(judge->arena, comparison,
                               (Attempt){id, run->forgotten, other->outcome});
    }
    return 0;
}

/* Forgotten attempts count, or one could try until it worked and forget the rest. */
static int weigh_attempts(const Judge *judge, const Experiment *experiment, bool later_too,
                          Comparison *comparison, Error *error) {
    const Run *after = comparison->after;
    if (comparison->outcome == OUTCOME_NONE || (after->attempt <= 1 && !later_too)) {
        return 0;
    }
    IdList ids = {0};
    TRY(runs_find(judge->project, judge->arena,
                  runs_attempted_like(after, later_too ? 0 : after->id), &ids, error));
    EACH (id, &ids) {
        if (*id != after->id) {
            TRY(add_attempt(judge, experiment, *id, comparison, error));
        }
    }
    return 0;
}

/* A run from a file has no id, and needs no notebook. */
static int start_judging(Project *project, Arena *arena, const Run *run, Judge *judge,
                         Experiment **experiment, Error *error) {
    *judge = (Judge){project, arena, RUN_WITH_SAMPLES};
    *experiment = NULL;
    if (run->id == 0 || run->experiment_id == 0) {
        return 0;
    }
    return db_load_experiment(project->notebook, arena, run->experiment_id, experiment, error);
}

int judge_pair(Project *project, Arena *arena, const Run *before, const Run *after,
               Comparison **comparison, Error *error) {
    Judge judge;
    Experiment *experiment = NULL;
    TRY(start_judging(project, arena, after, &judge, &experiment, error));
    TRY(compare(&judge, before, after, comparison, error));
    if (!experiment || before->id == 0 || before->id != reference_of(after, experiment)) {
        return 0;
    }
    TRY(test_hypothesis(&judge, experiment, *comparison, error));
    return weigh_attempts(&judge, experiment, false, *comparison, error);
}

int judge_run(Project *project, Arena *arena, const Run *run, Comparison **comparison,
              Error *error) {
    Judge judge;
    Experiment *experiment = NULL;
    TRY(start_judging(project, arena, run, &judge, &experiment, error));
    TRY(judge_alone(&judge, experiment, run, comparison, error));
    if (!experiment || !*comparison) {
        return 0;
    }
    return weigh_attempts(&judge, experiment, false, *comparison, error);
}

int judge_run_alone(Project *project, Arena *arena, const Run *run, Comparison **comparison,
                    Error *error) {
    Judge judge;
    Experiment *experiment = NULL;
    TRY(start_judging(project, arena, run, &judge, &experiment, error));
    judge.detail = RUN_WITH_METRIC(default_metric->name);
    return judge_alone(&judge, experiment, run, comparison, error);
}

int judge_experiment(Project *project, Arena *arena, const Experiment *experiment, RunDetail detail,
                     Comparison **comparison, Error *error) {
    Judge judge = {.project = project, .arena = arena, .detail = detail};
    IdList ids = {0};
    TRY(runs_find(project, arena, runs_tried_for(experiment->id), &ids, error));
    *comparison = NULL;
    for (size_t i = 0; i < ids.count; i++) {
        Run *run = NULL;
        Comparison *judged = NULL;
        TRY(db_load_run(project->notebook, arena, ids.items[i], detail, &run, error));
        if (run && !run->forgotten) {
            TRY(judge_alone(&judge, experiment, run, &judged, error));
        }
        if (judged && judged->outcome != OUTCOME_NONE) {
            *comparison = judged;
            return weigh_attempts(&judge, experiment, i > 0, judged, error);
        }
        *comparison = *comparison ? *comparison : judged;
    }
    return 0;
}

int judge_latest(Project *project, const Run *run, Previous purpose, Comparison **comparison,
                 Error *error) {
    Run *before = NULL;
    TRY(judge_run(project, project->arena, run, comparison, error));
    if (!*comparison) {
        TRY(run_load_previous(project, run, purpose, RUN_WITH_SAMPLES, &before, error));
    }
    return before ? judge_pair(project, project->arena, before, run, comparison, error) : 0;
}
