#include "session/benchmark.h"

#include "analysis/comparison.h"
#include "db/experiments.h"
#include "measure/signals.h"
#include "notebook/benchmark_choice.h"
#include "notebook/consent.h"
#include "notebook/criteria_choice.h"
#include "notebook/run_queries.h"
#include "session/recording.h"
#include "session/staleness.h"

#include <math.h>

/* One run of one benchmark: which code, beside which control, for which experiment. */
typedef struct {
    Project *project;
    const Request *request;
    GateTrial *trial; /* NULL unless it is a check */
    Benchmark benchmark;
    Experiment *experiment; /* the open one that this run serves, or NULL */
    OldState at;
    bool has_before;
    OldState before;
    Side *side; /* of the code under test */
    Session *session;
    const Challenge *challenge; /* NULL unless these are the fresh rounds of a matrix */
} Measurement;

static bool lacks_before(const Experiment *experiment) {
    return experiment && !experiment->before_id && !experiment->before_commit;
}

static int experiment_before(Measurement *measurement, OldState *before, bool *found,
                             Error *error) {
    Project *project = measurement->project;
    const Experiment *experiment = measurement->experiment;
    *before = (OldState){0};
    *found = experiment && !lacks_before(experiment);
    if (*found && experiment->before_id) {
        Run *run = NULL;
        TRY(db_load_run(project->notebook, project->arena, experiment->before_id,
                        RUN_WITHOUT_SAMPLES, &run, error));
        *before = old_state_of_run(project, run);
    } else if (*found && project->repo) {
        /* A commit that is gone only means that there is no control. */
        vcs_resolve(project->repo, project->arena, experiment->before_commit, &before->code,
                    IGNORED_ERROR);
        before->is_revision = true;
        TRY(old_state_define(project, &measurement->benchmark, &measurement->request->amendment,
                             before, error));
    }
    return 0;
}

/* A run against other code than the experiment's "before" is no test of its hypothesis. */
static int find_before(Measurement *measurement, Error *error) {
    Project *project = measurement->project;
    const char *against = measurement->request->against;
    if (measurement->trial && measurement->trial->is_alone) {
        return 0;
    }
    /* A shard may have only some of the cases, so it tests no hypothesis. */
    if (!measurement->request->at && !measurement->request->sampling.shard.count) {
        TRY(db_find_open_experiment(project->notebook, project->arena, measurement->benchmark.name,
                                    &measurement->experiment, error));
    }
    TRY(experiment_before(measurement, &measurement->before, &measurement->has_before, error));
    if (!against) {
        return 0;
    }
    if (measurement->request->no_control) {
        error_set(error, ERROR_USAGE, "--against asks for a control, and --no-control for none");
        return FAIL_HINT(error, "give one of them");
    }
    OldState named;
    TRY(old_state_resolve(project, measurement->benchmark.name, against, &named, error));
    if (!measurement->request->at) {
        TRY(old_state_define(project, &measurement->benchmark, &measurement->request->amendment,
                             &named, error));
    }
    const Definition *today = measurement->benchmark.definition;
    if (measurement->has_before &&
        !(code_same(&named.code, &measurement->before.code) &&
          definition_equal(named.definition ? named.definition : today,
                           measurement->before.definition ? measurement->before.definition
                                                          : today))) {
        measurement->experiment = NULL;
    }
    measurement->before = named;
    measurement->has_before = true;
    return 0;
}

/* Measuring one pair again and again would confirm anything in the end, so attempts are counted. */
static int count_attempt(const Measurement *measurement, Run *run, Error *error) {
    Project *project = measurement->project;
    IdList ids = {0};
    TRY(runs_find(project, project->arena, runs_attempted_like(run, 0), &ids, error));
    EACH (id, &ids) {
        Run *earlier = NULL;
        SCOPED_ARENA(scratch);
        TRY(db_load_run(project->notebook, &scratch, *id, RUN_WITH_TIMES, &earlier, error));
        /* One that was too short for any interval could not have confirmed anything. */
        bool too_short =
            metric_is_time(run_judged_metric(&scratch, earlier)) && earlier->side > 0 &&
            earlier->cases.count > 0 &&
            earlier->cases.items[0].samples.count < stopping_fewest_rounds(earlier->alpha, 1);
        run->attempt += !too_short && earlier->status != RUN_FAILED &&
                        runs_are_attempts_at_one_change(earlier, run);
    }
    return 0;
}

static int describe_run(Measurement *measurement, Error *error) {
    Run *run = measurement->side->run = side_new_run(measurement->project->arena, measurement->side,
                                                     measurement->benchmark.name, ROLE_MEASURED);
    run->historic = measurement->request->at != NULL;
    run->repeats_id = measurement->at.run ? measurement->at.run->id : 0;
    if (measurement->challenge) {
        run->side_name = measurement->challenge->picked.name;
        run->repeats_id = measurement->challenge->picked_id;
    }
    if (measurement->experiment && measurement->has_before) {
        run->experiment_id = measurement->experiment->id;
        TRY(count_attempt(measurement, run, error));
    }
    const StringList *chosen = &measurement->request->sampling.cases;
    if (run->experiment_id && chosen->count > 0) {
        warnings_add(measurement->project->arena, &run->warnings, "cases-chosen",
                     "the hypothesis was tested only on the cases that match '%s'",
                     strings_join(measurement->project->arena, chosen, "' or '"));
    }
    return run->historic ? 0 : warn_if_stale(measurement->project, measurement->side, run, error);
}

/* An experiment that was waiting gets its benchmark and its "before" from the first run. */
static int settle_experiment(const Measurement *measurement, const Run *first, Error *error) {
    Experiment *experiment = measurement->experiment;
    if (!experiment || (experiment->benchmark && !lacks_before(experiment))) {
        return 0;
    }
    experiment->benchmark = measurement->benchmark.name;
    if (lacks_before(experiment) && first->status == RUN_COMPLETE && !run_code_changed(first)) {
        experiment->before_id = first->id;
    }
    return db_update_experiment(measurement->project->notebook, experiment, error);
}

static const char *explain_no_control(const Measurement *measurement, const Error *error) {
    return text_printf(measurement->project->arena,
                       "measured apart from the old code, because there is no control: %s%s%s",
                       error->message, error->hint[0] ? "\nFor a control: " : "", error->hint);
}

static int record(Measurement *measurement, Error *error) {
    Session *session = measurement->session;
    int result = session_record(session, error);
    if (session->stored.count == 0) {
        return result;
    }
    return result | settle_experiment(measurement, session->stored.items[0],
                                      result < 0 ? IGNORED_ERROR : error);
}

/* An experiment that lacks a "before" gets the reference, which is then the benchmark's own run. */
static void describe_challenged(const Measurement *measurement, Run *control) {
    if (measurement->before.definition == measurement->challenge->reference.definition) {
        control->side_name = measurement->challenge->reference.name;
    }
    if (lacks_before(measurement->experiment) && !measurement->request->against) {
        control->role = ROLE_MEASURED;
    }
}

static int measure_with_control(Measurement *measurement, Error *error) {
    Session *session = measurement->session;
    measurement->side->title = "the new code";
    TRY(control_prepare(session, &measurement->before, measurement->side, error));
    Side *control = session->sides.items[0];
    control->run = side_new_run(measurement->project->arena, control, measurement->benchmark.name,
                                ROLE_CONTROL);
    control->run->repeats_id = measurement->before.run ? measurement->before.run->id : 0;
    if (measurement->challenge) {
        describe_challenged(measurement, control->run);
    }
    TRY(describe_run(measurement, error));
    const Request *request = measurement->request;
    session->is_tentative = !request->against;
    if (request->against && !request->at && measurement->before.is_revision) {
        TRY(control_warn_if_moved(measurement->project, request->against, control,
                                  measurement->side->run, error));
    }
    TRY(control_load_repeated(measurement->project, &measurement->before, control,
                              &session->repeated, error));
    return record(measurement, error);
}

/* `no_control` says why an experiment's run has none, or is NULL. */
static int measure_alone(Measurement *measurement, const char *no_control, Error *error) {
    Session *session = measurement->session;
    Side *side = measurement->side;
    session_drop_sides(session);
    session->is_tentative = false;
    session->repeated = NULL;
    side->title = measurement->request->at ? "the old code" : "the new code";
    bool needs_copy = measurement->request->rebuild || measurement->trial;
    side->in_work_tree =
        !measurement->request->at && !(needs_copy && !no_control && side->code.snapshot);
    LIST_ADD(measurement->project->arena, &session->sides, side);
    TRY(session_prepare(session, NULL, error));
    TRY(describe_run(measurement, error));
    session->no_control = no_control;
    if (session->workspace.has_layouts) {
        project_say(
            measurement->project,
            "--layouts is for a comparison, and this run has no control; it is measured as built");
    }
    session->earlier = measurement->request->at ? measurement->at.run : measurement->before.run;
    if (!measurement->request->at && !measurement->has_before && !measurement->trial) {
        Run *previous = NULL;
        TRY(run_load_previous(measurement->project, side->run, PREVIOUS_OUTPUT, RUN_WITHOUT_SAMPLES,
                              &previous, error));
        session->earlier = previous;
    }
    return record(measurement, error);
}

static int measure(Measurement *measurement, Error *error) {
    Session *session = measurement->session;
    Workspace *workspace = &session->workspace;
    workspace->rebuilds = measurement->request->rebuild;
    if (!measurement->request->at) {
        workspace_capture(workspace, measurement->side);
    }
    if (measurement->challenge && !measurement->has_before) {
        measurement->before.code = measurement->side->code;
        measurement->has_before = true;
    }
    if (!measurement->has_before || measurement->request->no_control) {
        if (measure_alone(measurement, NULL, error) == 0) {
            return 0;
        }
        return workspace_gives_up_mounts(workspace) ? measure_alone(measurement, NULL, error) : -1;
    }
    if (measure_with_control(measurement, error) == 0 ||
        (workspace_gives_up_mounts(workspace) && measure_with_control(measurement, error) == 0)) {
        return 0;
    }
    if (measurement->request->against || session->stored.count > 0 || session->rescued ||
        session->refused || signals_caught() ||
        (measurement->challenge && measurement->project->repo)) {
        return -1;
    }
    return measure_alone(measurement, explain_no_control(measurement, error), error);
}

static int choose_criteria(Measurement *measurement, Criteria *criteria, Error *error) {
    const Request *request = measurement->request;
    const Experiment *experiment = measurement->experiment;
    *criteria = criteria_of(measurement->benchmark.definition);
    if (measurement->at.definition) {
        const Run *at = measurement->at.run;
        Criteria recorded =
            criteria_with_threshold(measurement->project->arena, at->criteria, run_threshold(at));
        *criteria = criteria_amended(recorded, &request->amendment);
    }
    if (experiment && (experiment->criteria.judged || experiment->criteria.limits.count > 0)) {
        if (measurement->trial) {
            /* A gate keeps to the benchmark's criteria, so it cannot test this one. */
            measurement->experiment = NULL;
        } else {
            *criteria =
                criteria_overridden(measurement->project->arena, criteria, &experiment->criteria);
        }
    }
    return criteria_check(criteria, error);
}

static int prepare(Measurement *measurement, Error *error) {
    Project *project = measurement->project;
    const Request *request = measurement->request;
    const char *name = request->benchmark ? request->benchmark : project->benchmark;
    if (request->at) {
        TRY(old_state_resolve(project, name, request->at, &measurement->at, error));
    }
    if (!measurement->benchmark.definition) {
        TRY(benchmark_choose(project, name, &request->amendment,
                             measurement->at.definition ? measurement->at.run : NULL,
                             &measurement->benchmark, error));
    }
    TRY(session_plan_side(project, measurement->benchmark.definition, &measurement->side, error));
    TRY(find_before(measurement, error));
    const Definition *old = measurement->before.definition;
    if (old && !measurement->before.is_revision && !request->no_control &&
        !definition_equal(old, measurement->benchmark.definition)) {
        TRY(consent_require(project, old, error));
    }
    measurement->side->code = measurement->at.code;
    return side_hash_inputs(project->arena, measurement->side, error);
}

int benchmark_foresee(Project *project, const Request *request, const Benchmark *benchmark,
                      Outlook *outlook, Error *error) {
    Measurement measurement = {project, request, .benchmark = *benchmark};
    TRY(prepare(&measurement, error));
    *outlook = (Outlook){measurement.at.code, measurement.experiment, measurement.has_before,
                         measurement.before};
    return choose_criteria(&measurement, &outlook->criteria, error);
}

/* The "before" has been found as for the reference, whose place the picked side now takes. */
static int field_challenger(Measurement *measurement, Error *error) {
    const Challenge *challenge = measurement->challenge;
    OldState *before = &measurement->before;
    if (!before->definition ||
        (before->is_revision &&
         definition_equal(before->definition, challenge->reference.definition))) {
        before->definition = challenge->reference.definition;
    }
    measurement->benchmark.definition = challenge->picked.definition;
    TRY(session_plan_side(measurement->project, challenge->picked.definition, &measurement->side,
                          error));
    measurement->side->code = measurement->at.code;
    return side_hash_inputs(measurement->project->arena, measurement->side, error);
}

static int choose_remembered(const Measurement *measurement, Benchmark *remembered, Error *error) {
    *remembered = measurement->benchmark;
    /* An old definition that --at repeats is not the benchmark's new one, nor is a shard's. */
    if (measurement->at.definition || measurement->challenge ||
        measurement->request->amendment.of_file) {
        *remembered = (Benchmark){.name = remembered->name};
        return 0;
    }
    return measurement->trial ? benchmark_drop_waivers(measurement->project, remembered, error) : 0;
}

static void report_trial(const Measurement *measurement, GateTrial *trial) {
    const Session *session = measurement->session;
    const Side *base = session->sides.count > 1 ? session->sides.items[0] : NULL;
    const Definition *own = measurement->before.definition;
    EACH (item, &measurement->side->plan.cases) {
        LIST_ADD(measurement->project->arena, &trial->cases, item->name);
    }
    trial->owns_no_case = session->owns_no_case;
    trial->gone = session->owns_no_case && base && base->run->cases.count > 0 ? base->run : NULL;
    trial->skipped_rounds = session->skipped_rounds;
    trial->run = session->skipped_rounds ? measurement->side->run : trial->run;
    trial->took_todays_build = base && own &&
                               !text_equal(definition_get(own, SETTING_BUILD),
                                           definition_get(base->plan.definition, SETTING_BUILD));
    trial->base_is_broken =
        !signals_caught() && (base ? base->is_broken : session->base_lacks_cases);
    trial->broken_case = session->broken_case;
}

static int measure_benchmark(Project *project, const Request *request, GateTrial *trial,
                             const Challenge *challenge, Run **run, Error *error) {
    CLEANUP(session_close) Session session = {0};
    Measurement measurement = {project, request, trial, .session = &session,
                               .challenge = challenge};
    Benchmark remembered;
    *run = NULL;
    if (challenge) {
        measurement.benchmark = (Benchmark){challenge->benchmark, challenge->reference.definition};
    }
    TRY(prepare(&measurement, error));
    if (challenge) {
        TRY(field_challenger(&measurement, error));
    }
    TRY(choose_remembered(&measurement, &remembered, error));
    session_open(&session, project, measurement.benchmark.definition);
    session.benchmark = &remembered;
    session.sampling = request->sampling;
    TRY(choose_criteria(&measurement, &session.criteria, error));
    session.aim.expect = measurement.experiment ? measurement.experiment->expect : NAN;
    session.kind = trial ? SESSION_CHECK : challenge ? SESSION_MATRIX : SESSION_RUN;
    if (trial) {
        trial->benchmark = measurement.benchmark.name;
        session.may_skip_rounds = trial->may_skip_rounds;
        session.aim.rules = trial->rules;
        session.aim.max_slowdown = trial->rules->max_slowdown;
    }
    int result = measure(&measurement, error);
    *run = session_last_stored(&session);
    if (trial) {
        report_trial(&measurement, trial);
    }
    return result < 0 ? session_fail(error) : 0;
}

int benchmark_measure(Project *project, const Request *request, Run **run, Error *error) {
    return measure_benchmark(project, request, NULL, NULL, run, error);
}

int benchmark_measure_challenge(Project *project, const Request *request,
                                const Challenge *challenge, Run **run, Error *error) {
    return measure_benchmark(project, request, NULL, challenge, run, error);
}

int benchmark_measure_for_gate(Project *project, const Request *request, GateTrial *trial,
                               Error *error) {
    return measure_benchmark(project, request, trial, NULL, &trial->run, error);
}
