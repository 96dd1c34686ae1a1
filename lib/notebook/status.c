#include "notebook/status.h"

#include "db/experiments.h"
#include "notebook/benchmark_choice.h"
#include "notebook/benchmarks.h"
#include "notebook/judging.h"
#include "notebook/standing.h"

/* Where the work tree cannot be compared, the latest run has to stand for it. */
static bool is_own_code(const BenchmarkStatus *status, const Run *run) {
    const WorkTreeState *state = &status->work_tree;
    return !state->tree || text_equal(run->code.tree, state->tree) ||
           (state->is_measured && run->id == status->overview.current_id);
}

static int follow_experiment(Project *project, BenchmarkStatus *status, Error *error) {
    static const NextStep steps[] = {[ADVICE_KEEP] = NEXT_KEEP,
                                     [ADVICE_DISCARD] = NEXT_DISCARD,
                                     [ADVICE_MEASURE_MORE] = NEXT_RUN,
                                     [ADVICE_FIX] = NEXT_FIX};
    SCOPED_ARENA(scratch);
    Comparison *comparison = NULL;
    Run *before = NULL;
    TRY(judge_experiment(project, &scratch, status->open, RUN_WITH_SAMPLES, &comparison, error));
    TRY(db_load_run(project->notebook, &scratch, status->open->before_id, RUN_WITHOUT_SAMPLES,
                    &before, error));
    status->outcome = comparison ? comparison->outcome : OUTCOME_NONE;
    status->is_tested = comparison && is_own_code(status, comparison->after);
    status->advice = advice_of(comparison);
    if (status->is_tested) {
        status->next = steps[status->advice];
    } else {
        status->next = before && is_own_code(status, before) ? NEXT_EDIT : NEXT_RUN;
    }
    return 0;
}

static int load_one(Project *project, const char *name, bool can_run, BenchmarkStatus *status,
                    Error *error) {
    SCOPED_ARENA(scratch);
    Standing standing;
    Experiment *open = NULL;
    size_t cases = 0;
    TRY(standing_load(project, &scratch, name, NULL, &standing, error));
    TRY(db_find_open_experiment(project->notebook, project->arena, name, &open, error));
    const Progress *progress = &standing.progress;
    const WorkTreeState *state = &standing.work_tree;
    *status = (BenchmarkStatus){overview_of(project->arena, &standing), NAN, *state, open};
    if (progress->current) {
        status->total = progress_total(progress, progress_side(progress, false), &cases);
    }
    if (open) {
        TRY(follow_experiment(project, status, error));
    } else if (state->discarded_id) {
        status->next = NEXT_REVERT;
    } else if (progress->current && (state->is_measured || !state->tree)) {
        status->next = NEXT_HYPOTHESIS;
    }
    if (!can_run && (status->next == NEXT_RUN || status->next == NEXT_EDIT)) {
        status->next = NEXT_IMPORT;
    }
    return 0;
}

int status_load(Project *project, BenchmarkStatusList *statuses, Error *error) {
    Arena *arena = project->arena;
    BenchmarkList stored = {0};
    StringList runnable;
    StringList names = {0};
    TRY(db_list_benchmarks(project->notebook, arena, &stored, error));
    TRY(benchmark_list_all(project, &runnable, error));
    EACH (benchmark, &stored) {
        if (benchmark->used_at || benchmark->definition) {
            LIST_ADD(arena, &names, benchmark->name);
        }
    }
    EACH (name, &runnable) {
        if (!strings_contain(&names, *name)) {
            LIST_ADD(arena, &names, *name);
        }
    }
    const char *only = project->benchmark;
    if (only && !strings_contain(&names, only)) {
        TRY(project_find_benchmark(project, &only, error));
    }
    *statuses = (BenchmarkStatusList){0};
    EACH (name, &names) {
        if (!only || text_equal(*name, only)) {
            bool can_run =
                strings_contain(&runnable, *name) || benchmarks_definition(&stored, *name);
            LIST_ADD(arena, statuses, (BenchmarkStatus){0});
            TRY(load_one(project, *name, can_run, LIST_LAST(statuses), error));
        }
    }
    return 0;
}
