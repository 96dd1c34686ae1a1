#include "pages/record_pages.h"

#include "db/experiments.h"
#include "notebook/judging.h"
#include "notebook/profiles.h"
#include "pages/experiment_page.h"
#include "pages/hot_spots_movement.h"
#include "pages/run_page.h"
#include "pages/versus_page.h"

#include <math.h>

/* The parts of the prediction that the run tests; none without an experiment. */
static int load_parts(Project *project, const Run *run, PartList *parts, Error *error) {
    Experiment *experiment = NULL;
    if (run->experiment_id != 0) {
        TRY(db_load_experiment(project->notebook, project->arena, run->experiment_id, &experiment,
                               error));
    }
    *parts = experiment ? experiment->parts : (PartList){0};
    return 0;
}

int page_run(Project *project, Node *page, const Run *run, PageDetail detail, Error *error) {
    Comparison *comparison = NULL;
    int64_t baseline_id = 0;
    TRY(judge_run(project, project->arena, run, &comparison, error));
    TRY(run_find_baseline(project, run->benchmark, &baseline_id, error));
    RunFacts facts = {.run = run,
                      .comparison = comparison,
                      .is_baseline = run->id != 0 && run->id == baseline_id};
    TRY(load_parts(project, run, &facts.parts, error));
    if (run->role == ROLE_CONTROL) {
        TRY(run_find(project, runs_controlled_by(run), &facts.controls_id, error));
    }
    if (run->id != 0 && (detail == PAGE_FULL || doc_wants(page, AUDIENCE_JSON | AUDIENCE_HTML))) {
        TRY(db_list_notes(project->notebook, project->arena, run->id, 0, &facts.notes, error));
        TRY(profiles_for_run(project, run, &facts.profiles, error));
    }
    run_page(page, &facts, detail);
    return 0;
}

int page_comparison(Project *project, Node *page, const Comparison *comparison, Error *error) {
    const Run *before = comparison->before;
    const Run *after = comparison->after;
    PartList parts = {0};
    ProfileList before_profiles = {0};
    ProfileList after_profiles = {0};
    TRY(load_parts(project, after, &parts, error));
    if (before->id != 0 && after->id != 0) {
        TRY(profiles_for_run(project, before, &before_profiles, error));
        TRY(profiles_for_run(project, after, &after_profiles, error));
    }
    comparison_heading(page, comparison);
    doc_choose_csv(comparison_section(page, comparison, PAGE_FULL));
    comparison_parts_section(page, comparison, &parts);
    hot_spots_movement_section(page, before, &before_profiles, after, &after_profiles);
    return 0;
}

static int add_trial(Project *project, int64_t id, ExperimentFacts *facts, Error *error) {
    SCOPED_ARENA(scratch);
    Run *run = NULL;
    Comparison *comparison = NULL;
    TRY(db_load_run(project->notebook, &scratch, id, RUN_WITH_TIMES, &run, error));
    if (!run) {
        return 0;
    }
    TRY(judge_run_alone(project, &scratch, run, &comparison, error));
    LIST_ADD(project->arena, &facts->trials,
             (Trial){.run_id = id,
                     .code = code_describe(project->arena, &run->code),
                     .attempt = run->attempt,
                     .status = run->status,
                     .forgotten = run->forgotten,
                     .speedup = comparison ? comparison->speedup : estimate_without_interval(NAN),
                     .outcome = comparison ? comparison->outcome : OUTCOME_NONE});
    return 0;
}

int page_experiment(Project *project, Node *page, const Experiment *experiment, Error *error) {
    Arena *arena = project->arena;
    Run *before = NULL;
    Comparison *comparison = NULL;
    if (experiment->before_id != 0) {
        TRY(db_load_run(project->notebook, arena, experiment->before_id, RUN_WITHOUT_SAMPLES,
                        &before, error));
    }
    ExperimentFacts facts = {experiment, before};
    IdList ids = {0};
    TRY(runs_find(project, arena, runs_tried_for(experiment->id), &ids, error));
    for (size_t i = ids.count; i-- > 0;) {
        TRY(add_trial(project, ids.items[i], &facts, error));
    }
    /* Last, so that only one pair of runs is in memory at a time. */
    TRY(judge_experiment(project, arena, experiment, RUN_WITH_SAMPLES, &comparison, error));
    facts.comparison = comparison;
    TRY(db_list_notes(project->notebook, arena, 0, experiment->id, &facts.notes, error));
    experiment_page(page, &facts);
    return 0;
}

int page_versus(Project *project, Node *page, const RunList *runs, Error *error) {
    ComparisonList comparisons = {0};
    for (size_t i = 1; i < runs->count; i++) {
        Comparison *comparison = NULL;
        TRY(judge_pair(project, project->arena, runs->items[0], runs->items[i], &comparison,
                       error));
        LIST_ADD(project->arena, &comparisons, comparison);
    }
    if (comparisons.count > 0) {
        versus_page(page, &comparisons);
    }
    return 0;
}
