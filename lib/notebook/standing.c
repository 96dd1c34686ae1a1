#include "notebook/standing.h"

#include "analysis/chain.h"
#include "analysis/stopping.h"
#include "base/format.h"
#include "db/pairings.h"
#include "notebook/criteria_choice.h"
#include "notebook/current.h"
#include "notebook/goals.h"
#include "notebook/judging.h"

/* In the metric of the progress, whatever the run itself was judged by. */
static int judge_step(Project *project, Arena *arena, const Progress *progress, int64_t id,
                      Comparison **comparison, Error *error) {
    Run *run = NULL;
    *comparison = NULL;
    TRY(db_load_run(project->notebook, arena, id, RUN_WITH_SAMPLES, &run, error));
    if (!run) {
        return 0;
    }
    run->criteria = progress->current->criteria;
    return judge_run(project, arena, run, comparison, error);
}

static int follow_chain(Project *project, Arena *arena, const IdList *path, const StepList *known,
                        Progress *progress, Error *error) {
    SCOPED_ARENA(index_arena);
    Map index = {0};
    for (size_t i = 0; known && i < known->count; i++) {
        if (text_equal(known->items[i].metric->name, progress->metric->name)) {
            map_put(&index_arena, &index, format_id('r', known->items[i].after_id).text, i);
        }
    }
    StepList steps = {0};
    EACH (id, path) {
        SCOPED_ARENA(scratch);
        size_t place = 0;
        if (known && map_find(&index, format_id('r', *id).text, &place)) {
            LIST_ADD(arena, &steps, known->items[place]);
            continue;
        }
        Comparison *comparison = NULL;
        TRY(judge_step(project, &scratch, progress, *id, &comparison, error));
        if (!comparison) {
            return 0;
        }
        LIST_ADD(arena, &steps, step_of(arena, comparison));
    }
    progress_chain(arena, progress, &steps);
    return 0;
}

static PairingList those_with_an_interval(Arena *arena, const PairingList *pairings) {
    PairingList kept = {0};
    EACH (pairing, pairings) {
        double alpha = pairing->alpha > 0 ? pairing->alpha : STATS_ALPHA;
        if (pairing->rounds >= stopping_fewest_rounds(alpha, 1)) {
            LIST_ADD(arena, &kept, *pairing);
        }
    }
    return kept;
}

static int use_controlled_runs(Project *project, Arena *arena, const StepList *known,
                               Progress *progress, Error *error) {
    SCOPED_ARENA(scratch);
    PairingList pairings = {0};
    TRY(db_list_pairings(project->notebook, &scratch, progress->current->benchmark, &pairings,
                         error));
    PairingList sound = those_with_an_interval(&scratch, &pairings);
    IdList path = chain_find(&scratch, &sound, progress->baseline, progress->current);
    if (path.count == 0 && sound.count < pairings.count) {
        path = chain_find(&scratch, &pairings, progress->baseline, progress->current);
    }
    if (path.count > 1) {
        return follow_chain(project, arena, &path, known, progress, error);
    }
    Comparison *comparison = NULL;
    if (path.count == 1) {
        TRY(judge_step(project, arena, progress, path.items[0], &comparison, error));
    }
    if (comparison && comparison->counted > 0) {
        progress_compare(arena, progress, comparison);
    }
    return 0;
}

static int load_progress(Project *project, Arena *arena, const char *benchmark, const Run *current,
                         const StepList *known, Progress *progress, Error *error) {
    int64_t baseline_id = 0;
    const Run *baseline = current;
    TRY(run_find_baseline(project, benchmark, &baseline_id, error));
    if (!current || baseline_id != current->id) {
        Run *loaded = NULL;
        TRY(db_load_run(project->notebook, arena, baseline_id, RUN_WITH_SAMPLES, &loaded, error));
        baseline = loaded;
    }
    *progress = progress_start(arena, baseline, current);
    if (!baseline || !current || baseline == current) {
        return 0;
    }
    TRY(use_controlled_runs(project, arena, known, progress, error));
    if (progress->basis == BASIS_NONE) {
        Comparison *comparison = NULL;
        TRY(judge_pair(project, arena, baseline, current, &comparison, error));
        progress_compare(arena, progress, comparison);
    }
    return 0;
}

/* Speed that comes with another answer meets no goal, until the user has kept the change. */
static int is_output_in_doubt(Notebook *notebook, const Progress *progress, bool *in_doubt,
                              Error *error) {
    const Run *run = progress->current;
    bool changed = false;
    for (size_t i = 0; run && i < run->cases.count; i++) {
        changed = changed || run->cases.items[i].output == OUTPUT_CHANGED;
    }
    bool kept = false;
    if (changed) {
        TRY(run_was_kept(notebook, run, &kept, error));
    }
    *in_doubt = changed && !kept;
    return 0;
}

static int judge_all(Project *project, Arena *arena, const GoalList *goals,
                     const Progress *progress, GoalStatusList *statuses, Error *error) {
    bool in_doubt = false;
    TRY(is_output_in_doubt(project->notebook, progress, &in_doubt, error));
    *statuses = (GoalStatusList){0};
    EACH (goal, goals) {
        GoalStatus status = goal_judge(goal, progress);
        if (in_doubt && status.state == GOAL_MET) {
            status.state = GOAL_UNJUDGED;
            status.remark = REMARK_OUTPUT_CHANGED;
        }
        LIST_ADD(arena, statuses, status);
    }
    return 0;
}

static int warn_of_later_failure(Project *project, const Run *current, Error *error) {
    SCOPED_ARENA(scratch);
    unsigned ended = BIT(RUN_COMPLETE) | BIT(RUN_FAILED);
    Run *latest = NULL;
    TRY(run_load_first(project, &scratch, runs_current(current->benchmark, NULL, ended, 0, 1),
                       RUN_WITHOUT_SAMPLES, &latest, error));
    if (latest && latest->status == RUN_FAILED) {
        project_warn(project, "not-current",
                     "the latest run of %s, %s, failed, so its figures are those of %s",
                     current->benchmark, format_id('r', latest->id).text,
                     format_id('r', current->id).text);
    }
    return 0;
}

/* An experiment's own criteria are for that experiment only. */
static int judge_as_benchmark(Project *project, Arena *arena, const Run **run, Error *error) {
    Criteria criteria;
    TRY(criteria_of_benchmark(project, (*run)->benchmark, &criteria, error));
    *run = run_judged_by(arena, *run, criteria);
    return 0;
}

int standing_load(Project *project, Arena *arena, const char *benchmark, const StepList *known,
                  Standing *standing, Error *error) {
    const Run *current = NULL;
    GoalList goals = {0};
    standing->benchmark = benchmark;
    TRY(current_run_load(project, arena, benchmark, &current, &standing->work_tree, error));
    if (current) {
        TRY(judge_as_benchmark(project, arena, &current, error));
        TRY(warn_of_later_failure(project, current, error));
    }
    TRY(goals_in_force(project, benchmark, &goals, error));
    TRY(load_progress(project, arena, benchmark, current, known, &standing->progress, error));
    return judge_all(project, arena, &goals, &standing->progress, &standing->goals, error);
}

void standing_warn_if_stale(const Project *project, const Standing *standing) {
    const Run *current = standing->progress.current;
    if (current && standing_is_stale(standing)) {
        project_warn(project, "not-current",
                     "the work tree is unmeasured, and these figures are those of %s; "
                     "`benchbook run` brings them up to date",
                     format_id('r', current->id).text);
    }
}

int standing_judge_goals(Project *project, const Run *run, GoalStatusList *statuses, Error *error) {
    const char *benchmark = run->benchmark;
    GoalList goals = {0};
    TRY(goals_in_force(project, benchmark, &goals, error));
    if (goals.count > 0) {
        TRY(judge_as_benchmark(project, project->arena, &run, error));
    }
    bool needs_baseline = false;
    EACH (goal, &goals) {
        needs_baseline = needs_baseline || goal->kind == GOAL_SPEEDUP;
    }
    Progress progress = progress_start(project->arena, NULL, run);
    if (needs_baseline) {
        TRY(load_progress(project, project->arena, benchmark, run, NULL, &progress, error));
    }
    return judge_all(project, project->arena, &goals, &progress, statuses, error);
}
