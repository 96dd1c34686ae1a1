#include "cli/pages.h"

#include "cli/judging.h"
#include "cli/named_parts.h"
#include "db/experiments.h"
#include "db/goals.h"
#include "db/runs.h"
#include "pages/experiment_page.h"
#include "pages/hot_spots_movement.h"
#include "pages/run_page.h"
#include "pages/versus_page.h"

/* The parts of the prediction that the run tests; none without an experiment. */
static int load_parts(Context *context, const Run *run, PartList *parts, Error *error) {
    Notebook *notebook = NULL;
    Experiment *experiment = NULL;
    if (run->experiment_id != 0) {
        TRY(context_notebook(context, &notebook, error));
        TRY(db_load_experiment(notebook, context->arena, run->experiment_id, &experiment, error));
    }
    *parts = experiment ? experiment->parts : (PartList){0};
    return 0;
}

int page_run(Context *context, Node *page, const Run *run, PageDetail detail, Error *error) {
    Notebook *notebook = NULL;
    Comparison *comparison = NULL;
    int64_t baseline_id = 0;
    TRY(context_notebook(context, &notebook, error));
    TRY(judge_run(context, context->arena, run, &comparison, error));
    TRY(db_find_baseline(notebook, run->benchmark, &baseline_id, error));
    RunFacts facts = {.run = run,
                      .comparison = comparison,
                      .is_baseline = run->id != 0 && run->id == baseline_id};
    TRY(load_parts(context, run, &facts.parts, error));
    if (run->role == ROLE_CONTROL) {
        RunFilter filter = {.control_id = run->id, .with_forgotten = true};
        TRY(db_find_run(notebook, &filter, &facts.controls_id, error));
    }
    if (run->id != 0 && (detail == PAGE_FULL || doc_wants(page, AUDIENCE_JSON | AUDIENCE_HTML))) {
        TRY(db_list_notes(notebook, context->arena, run->id, 0, &facts.notes, error));
        TRY(profiles_for_run(context, run, &facts.profiles, error));
    }
    run_page(page, &facts, detail);
    return 0;
}

int page_comparison(Context *context, Node *page, const Comparison *comparison, Error *error) {
    const Run *before = comparison->before;
    const Run *after = comparison->after;
    PartList parts = {0};
    ProfileList before_profiles = {0};
    ProfileList after_profiles = {0};
    TRY(load_parts(context, after, &parts, error));
    if (before->id != 0 && after->id != 0) {
        TRY(profiles_for_run(context, before, &before_profiles, error));
        TRY(profiles_for_run(context, after, &after_profiles, error));
    }
    comparison_heading(page, comparison);
    doc_choose_csv(comparison_section(page, comparison, PAGE_FULL));
    comparison_parts_section(page, comparison, &parts);
    hot_spots_movement_section(page, before, &before_profiles, after, &after_profiles);
    return 0;
}

static int add_trial(Context *context, Notebook *notebook, int64_t id, ExperimentFacts *facts,
                     Error *error) {
    SCOPED_ARENA(scratch);
    Run *run = NULL;
    Comparison *comparison = NULL;
    TRY(db_load_run(notebook, &scratch, id, RUN_WITH_TIMES, &run, error));
    if (!run) {
        return 0;
    }
    TRY(judge_run_alone(context, &scratch, run, &comparison, error));
    LIST_ADD(context->arena, &facts->trials,
             (Trial){.run_id = id,
                     .code = code_describe(context->arena, &run->code),
                     .attempt = run->attempt,
                     .status = run->status,
                     .forgotten = run->forgotten,
                     .speedup = comparison ? comparison->speedup : estimate_without_interval(NAN),
                     .outcome = comparison ? comparison->outcome : OUTCOME_NONE});
    return 0;
}

int page_experiment(Context *context, Node *page, const Experiment *experiment, Error *error) {
    Arena *arena = context->arena;
    Notebook *notebook = NULL;
    Run *before = NULL;
    Comparison *comparison = NULL;
    TRY(context_notebook(context, &notebook, error));
    if (experiment->before_id != 0) {
        TRY(db_load_run(notebook, arena, experiment->before_id, RUN_WITHOUT_SAMPLES, &before,
                        error));
    }
    ExperimentFacts facts = {experiment, before};
    RunFilter filter = {
        .experiment_id = experiment->id, .with_forgotten = true, .oldest_first = true};
    IdList ids = {0};
    TRY(db_find_runs(notebook, arena, &filter, &ids, error));
    EACH (id, &ids) {
        TRY(add_trial(context, notebook, *id, &facts, error));
    }
    /* Last, so that only one pair of runs is in memory at a time. */
    TRY(judge_experiment(context, arena, experiment, RUN_WITH_SAMPLES, &comparison, error));
    facts.comparison = comparison;
    TRY(db_list_notes(notebook, arena, 0, experiment->id, &facts.notes, error));
    experiment_page(page, &facts);
    return 0;
}

int page_versus(Context *context, Node *page, const RunList *runs, Error *error) {
    ComparisonList comparisons = {0};
    for (size_t i = 1; i < runs->count; i++) {
        Comparison *comparison = NULL;
        TRY(judge_pair(context, context->arena, runs->items[0], runs->items[i], &comparison,
                       error));
        LIST_ADD(context->arena, &comparisons, comparison);
    }
    if (comparisons.count > 0) {
        versus_page(page, &comparisons);
    }
    return 0;
}
