#include "session/benchmark.h"

#include "analysis/comparison.h"
#include "db/experiments.h"
#include "measure/signals.h"
#include "notebook/benchmark_choice.h"
#include "notebook/consent.h"
#include "notebook/run_queries.h"
#include "session/control.h"
#include "session/recording.h"
#include "session/staleness.h"

#include <math.h>

/* One run of one benchmark: which code, beside which control, for which experiment. */
typedef struct {
    Project *project;
    const Request *request;
    Benchmark benchmark;
    Experiment *experiment; /* the open one that this run serves, or NULL */
    OldState at;
    bool has_before;
    OldState before;
    Side *side; /* of the code under test */
    Session *session;
} Job;

static int experiment_before(Job *job, OldState *before, bool *found, Error *error) {
    Project *project = job->project;
    const Experiment *experiment = job->experiment;
    *before = (OldState){0};
    *found = experiment && (experiment->before_id || experiment->before_commit);
    if (*found && experiment->before_id) {
        Run *run = NULL;
        TRY(db_load_run(project->notebook, project->arena, experiment->before_id,
                        RUN_WITHOUT_SAMPLES, &run, error));
        *before = old_state_of_run(project, run);
    } else if (*found && project->repo) {
        Error ignored; /* a commit that is gone only means that there is no control */
        vcs_resolve(project->repo, project->arena, experiment->before_commit, &before->code,
                    &ignored);
    }
    return 0;
}

/* A run against other code than the experiment's "before" is no test of its hypothesis. */
static int find_before(Job *job, Error *error) {
    Project *project = job->project;
    const char *against = job->request->against;
    if (!job->request->at) {
        TRY(db_find_open_experiment(project->notebook, project->arena, job->benchmark.name,
                                    &job->experiment, error));
    }
    TRY(experiment_before(job, &job->before, &job->has_before, error));
    if (!against) {
        return 0;
    }
    if (job->request->no_control) {
        error_set(error, ERROR_USAGE, "--against asks for a control, and --no-control for none");
        return FAIL_HINT(error, "give one of them");
    }
    OldState named;
    TRY(old_state_resolve(project, job->benchmark.name, against, &named, error));
    const Definition *today = job->benchmark.definition;
    if (job->has_before &&
        !(code_same(&named.code, &job->before.code) &&
          definition_equal(named.definition ? named.definition : today,
                           job->before.definition ? job->before.definition : today))) {
        job->experiment = NULL;
    }
    job->before = named;
    job->has_before = true;
    return 0;
}

/* Measuring one pair again and again would confirm anything in the end, so attempts are counted. */
static int count_attempt(const Job *job, Run *run, Error *error) {
    Project *project = job->project;
    IdList ids = {0};
    TRY(runs_find(project, project->arena, runs_attempted_like(run, 0), &ids, error));
    EACH (id, &ids) {
        Run *earlier = NULL;
        SCOPED_ARENA(scratch);
        TRY(db_load_run(project->notebook, &scratch, *id, RUN_WITH_TIMES, &earlier, error));
        /* One that was too short for any interval could not have confirmed anything. */
        bool too_short =
            earlier->control_id && earlier->cases.count > 0 &&
            earlier->cases.items[0].samples.count < stopping_fewest_rounds(earlier->alpha, 1);
        run->attempt += !too_short && earlier->status != RUN_FAILED &&
                        runs_are_attempts_at_one_change(earlier, run);
    }
    return 0;
}

static int describe_run(Job *job, Error *error) {
    Run *run = job->side->run =
        side_new_run(job->project->arena, job->side, job->benchmark.name, ROLE_MEASURED);
    run->historic = job->request->at != NULL;
    run->repeats_id = job->at.run ? job->at.run->id : 0;
    if (job->experiment && job->has_before) {
        run->experiment_id = job->experiment->id;
        TRY(count_attempt(job, run, error));
    }
    return run->historic ? 0 : warn_if_stale(job->project, job->side, run, error);
}

/* An experiment that was waiting gets its benchmark and its "before" from the first run. */
static int settle_experiment(const Job *job, const Run *first, Error *error) {
    Experiment *experiment = job->experiment;
    bool lacks_before = experiment && !experiment->before_id && !experiment->before_commit;
    if (!experiment || (experiment->benchmark && !lacks_before)) {
        return 0;
    }
    experiment->benchmark = job->benchmark.name;
    if (lacks_before && first->status == RUN_COMPLETE) {
        experiment->before_id = first->id;
    }
    return db_update_experiment(job->project->notebook, experiment, error);
}

static const char *explain_no_control(const Job *job, const Error *error) {
    Arena *arena = job->project->arena;
    const char *remedy = error->hint;
    /* The command's own hint is no help when it fails only in the copy. */
    if (job->side->run && error->kind == ERROR_COMMAND) {
        const StringList *products = &job->side->sharing.products;
        remedy = text_printf(arena, "it must work in a clean checkout: `git add` what it needs%s%s",
                             products->count > 0 ? "; left out as generated were " : "",
                             strings_summarise(arena, products, 5));
    }
    return text_printf(arena,
                       "measured apart from the old code, because there is no control: %s%s%s",
                       error->message, *remedy ? "\nFor a control, " : "", remedy);
}

static int record(Job *job, Error *error) {
    Session *session = job->session;
    int result = session_record(session, error);
    if (session->stored.count == 0) {
        return result;
    }
    Error later;
    return result | settle_experiment(job, session->stored.items[0], result < 0 ? &later : error);
}

static int measure_with_control(Job *job, Error *error) {
    Session *session = job->session;
    job->side->title = "the new code";
    TRY(control_prepare(session, &job->before, job->side, error));
    Side *control = session->sides.items[0];
    control->run = side_new_run(job->project->arena, control, job->benchmark.name, ROLE_CONTROL);
    control->run->repeats_id = job->before.run ? job->before.run->id : 0;
    TRY(describe_run(job, error));
    session->is_tentative = !job->request->against;
    guard_watch_execution(&session->guard, &session->workspace, control, job->side);
    return record(job, error);
}

/* `no_control` says why an experiment's run has none, or is NULL. */
static int measure_alone(Job *job, const char *no_control, Error *error) {
    Session *session = job->session;
    Side *side = job->side;
    session_drop_sides(session);
    session->is_tentative = false;
    side->title = "the old code";
    side->in_work_tree = !job->request->at;
    LIST_ADD(job->project->arena, &session->sides, side);
    TRY(session_prepare(session, NULL, error));
    TRY(describe_run(job, error));
    if (no_control) {
        warnings_add(job->project->arena, &side->run->warnings, "no-control", "%s", no_control);
    }
    session->earlier = job->request->at ? job->at.run : job->before.run;
    if (!job->request->at && !job->has_before) {
        Run *previous = NULL;
        TRY(run_load_previous(job->project, side->run, PREVIOUS_OUTPUT, RUN_WITHOUT_SAMPLES,
                              &previous, error));
        session->earlier = previous;
    }
    return record(job, error);
}

static int measure(Job *job, Error *error) {
    Session *session = job->session;
    if (!job->request->at) {
        workspace_capture(&session->workspace, job->side);
    }
    if (!job->has_before || job->request->no_control) {
        return measure_alone(job, NULL, error);
    }
    if (measure_with_control(job, error) == 0) {
        return 0;
    }
    if (job->request->against || session->stored.count > 0 || session->rescued ||
        signals_caught()) {
        return -1;
    }
    return measure_alone(job, explain_no_control(job, error), error);
}

static int prepare(Job *job, Error *error) {
    Project *project = job->project;
    const Request *request = job->request;
    const char *name = request->benchmark ? request->benchmark : project->benchmark;
    if (request->at) {
        TRY(old_state_resolve(project, name, request->at, &job->at, error));
    }
    TRY(benchmark_choose(project, name, &request->amendment,
                         job->at.definition ? job->at.run : NULL, &job->benchmark, error));
    TRY(session_plan_side(project, job->benchmark.definition, &job->side, error));
    TRY(find_before(job, error));
    const Definition *old = job->before.definition;
    if (old && !request->no_control && !definition_equal(old, job->benchmark.definition)) {
        TRY(consent_require(project, old, error));
    }
    job->side->code = job->at.code;
    return side_hash_inputs(project->arena, job->side, error);
}

int benchmark_measure(Project *project, const Request *request, Run **run, Error *error) {
    CLEANUP(session_close) Session session = {0};
    Job job = {project, request, .session = &session};
    *run = NULL;
    TRY(prepare(&job, error));
    session_open(&session, project, job.benchmark.definition);
    session.kind = request->is_gate ? SESSION_CHECK : SESSION_RUN;
    session.sampling = request->sampling;
    session.aim.expect = job.experiment ? job.experiment->expect : NAN;
    session.aim.max_slowdown = request->is_gate ? request->max_slowdown : NAN;
    /* An old definition that --at repeats is not the benchmark's new one. */
    Benchmark only_its_name = {.name = job.benchmark.name};
    session.benchmark = job.at.definition ? &only_its_name : &job.benchmark;
    int result = measure(&job, error);
    *run = session.stored.count > 0 ? *LIST_LAST(&session.stored) : NULL;
    return result < 0 ? session_fail(error) : 0;
}
