/* One run of one benchmark: which code, beside which control, for which experiment. */
#include "cli/measuring.h"

#include "analysis/comparison.h"
#include "cli/consent.h"
#include "cli/measuring/choice.h"
#include "cli/measuring/control.h"
#include "cli/measuring/session.h"
#include "cli/measuring/staleness.h"
#include "db/experiments.h"
#include "measure/signals.h"

#include <math.h>

typedef struct {
    Context *context;
    double max_slowdown;
    Sampling sampling;
    Benchmark benchmark;
    Experiment *experiment; /* the open one that this run serves, or NULL */
    bool has_at;
    OldState at;
    bool has_before;
    bool control_required;
    OldState before;
    const char *no_control; /* why an experiment's run has none */
    Yard yard;
    Site site;
    Control control;
    Run *stored;
} Job;

static void job_close(Job *job) {
    yard_close(&job->yard);
    control_release(&job->control);
    site_release(&job->site);
}

static bool control_declined(const Context *context) {
    return option_given(context, "no-control");
}

static int experiment_before(Job *job, OldState *before, bool *found, Error *error) {
    Context *context = job->context;
    const Experiment *experiment = job->experiment;
    *before = (OldState){0};
    *found = experiment && (experiment->before_id || experiment->before_commit);
    if (*found && experiment->before_id) {
        Run *run = NULL;
        TRY(db_load_run(context->notebook, context->arena, experiment->before_id,
                        RUN_WITHOUT_SAMPLES, &run, error));
        *before = old_state_of_run(context, run);
    } else if (*found && context->repo) {
        Error ignored; /* a commit that is gone only means that there is no control */
        vcs_resolve(context->repo, context->arena, experiment->before_commit, &before->code,
                    &ignored);
    }
    return 0;
}

/* A run against other code than the experiment's "before" is no test of its hypothesis. */
static int find_before(Job *job, Error *error) {
    Context *context = job->context;
    const char *against = option_value(context, "against");
    if (!job->has_at) {
        TRY(db_find_open_experiment(context->notebook, context->arena, job->benchmark.name,
                                    &job->experiment, error));
    }
    TRY(experiment_before(job, &job->before, &job->has_before, error));
    if (!against) {
        return 0;
    }
    if (control_declined(context)) {
        error_set(error, ERROR_USAGE, "--against asks for a control, and --no-control for none");
        return FAIL_HINT(error, "give one of them");
    }
    OldState named;
    TRY(old_state_resolve(context, job->benchmark.name, against, &named, error));
    const Definition *today = job->benchmark.definition;
    if (job->has_before &&
        !(code_same(&named.code, &job->before.code) &&
          definition_equal(named.definition ? named.definition : today,
                           job->before.definition ? job->before.definition : today))) {
        job->experiment = NULL;
    }
    job->before = named;
    job->has_before = job->control_required = true;
    return 0;
}

/* Measuring one pair again and again would confirm anything in the end, so attempts are counted. */
static int count_attempt(const Job *job, Run *run, Error *error) {
    Context *context = job->context;
    RunFilter filter = {.experiment_id = run->experiment_id,
                        .tree = run->code.tree,
                        .definition = run->definition,
                        .statuses = ~BIT(RUN_FAILED),
                        .with_forgotten = true};
    IdList ids = {0};
    TRY(db_find_runs(context->notebook, context->arena, &filter, &ids, error));
    EACH (id, &ids) {
        Run *earlier = NULL;
        SCOPED_ARENA(scratch);
        TRY(db_load_run(context->notebook, &scratch, *id, RUN_WITH_TIMES, &earlier, error));
        /* One that was too short for any interval could not have confirmed anything. */
        bool too_short =
            earlier->control_id && earlier->cases.count > 0 &&
            earlier->cases.items[0].samples.count < stopping_fewest_rounds(earlier->alpha, 1);
        run->attempt += !too_short && runs_are_attempts_at_one_change(earlier, run);
    }
    return 0;
}

static int describe_run(Job *job, Run **run, Error *error) {
    *run = site_new_run(job->context, &job->site, job->benchmark.name, ROLE_MEASURED);
    (*run)->historic = job->has_at;
    (*run)->repeats_id = job->at.run ? job->at.run->id : 0;
    if (job->experiment && job->has_before) {
        (*run)->experiment_id = job->experiment->id;
        TRY(count_attempt(job, *run, error));
    }
    return job->has_at ? 0 : warn_if_stale(job->context, &job->site, *run, error);
}

static Session new_session(Job *job, Benchmark *remembered) {
    /* An old definition that --at repeats is not the benchmark's new one. */
    *remembered = job->at.definition ? (Benchmark){.name = job->benchmark.name} : job->benchmark;
    double expect = job->experiment ? job->experiment->expect : NAN;
    return (Session){.yard = &job->yard,
                     .sampling = job->sampling,
                     .aim = {expect, job->max_slowdown},
                     .benchmark = remembered};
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
    return db_update_experiment(job->context->notebook, experiment, error);
}

static int record(Job *job, Session *session, Error *error) {
    int result = session_measure(session, error);
    if (!session->stored) {
        return result;
    }
    job->stored = LIST_LAST(&session->entrants)->run;
    Error later;
    return result |
           settle_experiment(job, session->entrants.items[0].run, result < 0 ? &later : error);
}

static int measure_with_control(Job *job, Error *error) {
    Context *context = job->context;
    job->control = (Control){.yard = &job->yard, .after = &job->site};
    TRY(control_build(&job->control, &job->before, error));
    Run *before = site_new_run(context, &job->control.before, job->benchmark.name, ROLE_CONTROL);
    before->repeats_id = job->before.run ? job->before.run->id : 0;
    Run *after = NULL;
    TRY(describe_run(job, &after, error));
    Benchmark remembered;
    Session session = new_session(job, &remembered);
    LIST_ADD(context->arena, &session.entrants,
             (Entrant){&job->control.before, before, "the old code"});
    LIST_ADD(context->arena, &session.entrants, (Entrant){&job->site, after, "the new code"});
    session.check_sides = guard_check_execution;
    session.check_context = &job->control.guard;
    session.is_tentative = !job->control_required;
    guard_watch_execution(&job->control.guard, &job->yard, &job->control.before, &job->site, after);
    return record(job, &session, error);
}

/* The run whose output this one should match. */
static int find_earlier(const Job *job, const Run **earlier, Error *error) {
    Context *context = job->context;
    *earlier = job->has_at ? job->at.run : job->before.run;
    if (job->has_at || job->has_before) {
        return 0;
    }
    RunFilter filter = {.benchmark = job->benchmark.name,
                        .roles = BIT(ROLE_MEASURED),
                        .statuses = BIT(RUN_COMPLETE),
                        .without_discarded = true,
                        .without_historic = true};
    int64_t id = 0;
    Run *run = NULL;
    TRY(db_find_run(context->notebook, &filter, &id, error));
    TRY(id ? db_load_run(context->notebook, context->arena, id, RUN_WITHOUT_SAMPLES, &run, error)
           : 0);
    *earlier = run;
    return 0;
}

static int measure_alone(Job *job, Error *error) {
    Context *context = job->context;
    TRY(job->has_at ? site_build_copy(&job->yard, &job->site, "the old code", error)
                    : site_build_here(&job->yard, &job->site, error));
    TRY(site_check(context, &job->site, error));
    Run *run = NULL;
    TRY(describe_run(job, &run, error));
    if (job->no_control) {
        warnings_add(context->arena, &run->warnings, "no-control", "%s", job->no_control);
    }
    Benchmark remembered;
    Session session = new_session(job, &remembered);
    TRY(find_earlier(job, &session.earlier, error));
    LIST_ADD(context->arena, &session.entrants, (Entrant){&job->site, run, NULL});
    return record(job, &session, error);
}

static const char *explain_no_control(const Job *job, const Error *error) {
    Arena *arena = job->context->arena;
    const char *remedy = error->hint;
    /* The command's own hint is no help when it fails only in the copy. */
    if (job->control.guard.run && error->kind == ERROR_COMMAND) {
        const StringList *products = &job->site.sharing.products;
        remedy = text_printf(arena, "it must work in a clean checkout: `git add` what it needs%s%s",
                             products->count > 0 ? "; left out as generated were " : "",
                             strings_summarise(arena, products, 5));
    }
    return text_printf(arena,
                       "measured apart from the old code, because there is no control: %s%s%s",
                       error->message, *remedy ? "\nFor a control, " : "", remedy);
}

static int measure(Job *job, Error *error) {
    TRY(job->has_at ? 0 : site_capture(&job->yard, &job->site, error));
    if (!job->has_before || control_declined(job->context)) {
        return measure_alone(job, error);
    }
    if (measure_with_control(job, error) == 0) {
        return 0;
    }
    TRY(job->control_required || job->stored || job->yard.rescued || signals_caught() ? -1 : 0);
    job->no_control = explain_no_control(job, error);
    control_release(&job->control);
    site_release(&job->site);
    return measure_alone(job, error);
}

static int prepare(Job *job, const char *name, Error *error) {
    Context *context = job->context;
    const char *at = option_value(context, "at");
    Notebook *notebook = NULL;
    TRY(sampling_read(context, &job->sampling, error));
    TRY(context_notebook(context, &notebook, error));
    job->has_at = at != NULL;
    TRY(at ? old_state_resolve(context, name, at, &job->at, error) : 0);
    TRY(choose_benchmark(context, name, job->at.definition ? job->at.run : NULL, &job->benchmark,
                         error));
    TRY(site_plan(context, job->benchmark.definition, &job->site, error));
    TRY(find_before(job, error));
    const Definition *old = job->before.definition;
    if (old && !control_declined(context) && !definition_equal(old, job->benchmark.definition)) {
        TRY(consent_require(context, old, error));
    }
    job->site.code = job->at.code;
    return site_hash_inputs(context, &job->site, error);
}

int measure_benchmark(Context *context, const MeasureOrder *order, Run **run, Error *error) {
    CLEANUP(job_close) Job job = {.context = context, .max_slowdown = order->max_slowdown};
    *run = NULL;
    TRY(prepare(&job, order->name ? order->name : option_value(context, "benchmark"), error));
    yard_open(context, job.benchmark.definition, &job.yard);
    int result = measure(&job, error);
    *run = job.stored;
    return result < 0 ? yard_fail(&job.yard, error) : 0;
}
