#include "cli/standing.h"

#include "analysis/chain.h"
#include "analysis/stopping.h"
#include "base/format.h"
#include "base/map.h"
#include "cli/judging.h"
#include "cli/project_file.h"
#include "db/experiments.h"
#include "db/goals.h"
#include "db/pairings.h"
#include "db/runs.h"
#include "stats/unpaired.h"

enum {
    MOST_QUICK_LOOKS = 20
};

int standing_find_case(Context *context, const Run *run, const char *name, const Case **item,
                       Error *error) {
    *item = run_find_case(run, name);
    if (*item) {
        return 0;
    }
    StringList names = {0};
    EACH (other, &run->cases) {
        LIST_ADD(context->arena, &names, other->name);
    }
    error_set(error, ERROR_USAGE, "%s has no case '%s'", run->benchmark, name);
    return FAIL_HINT(error, "its cases are %s", strings_summarise(context->arena, &names, 10));
}

static int was_kept(Notebook *notebook, const Run *run, bool *kept, Error *error) {
    SCOPED_ARENA(scratch);
    Experiment *experiment = NULL;
    if (run->experiment_id != 0) {
        TRY(db_load_experiment(notebook, &scratch, run->experiment_id, &experiment, error));
    }
    *kept = experiment && experiment->decision == DECISION_KEEP;
    return 0;
}

static bool has_samples_for_interval(const Run *run) {
    EACH (item, &run->cases) {
        if (item->samples.count < UNPAIRED_FEWEST) {
            return false;
        }
    }
    return true;
}

static int load_if_any(Notebook *notebook, Arena *arena, int64_t id, const Run **run,
                       Error *error) {
    Run *loaded = NULL;
    if (id != 0) {
        TRY(db_load_run(notebook, arena, id, RUN_WITH_SAMPLES, &loaded, error));
    }
    *run = loaded;
    return 0;
}

/* The runs of these statuses that can stand for the benchmark as it is now. */
static RunFilter candidates(const char *benchmark, unsigned statuses) {
    return (RunFilter){.benchmark = benchmark,
                       .roles = OWN_ROLES,
                       .statuses = statuses,
                       .without_discarded = true,
                       .without_historic = true};
}

/* Or an interrupted one: one may stop a long run with Ctrl-C and keep the change on what it showed.
 */
static int find_latest_complete(Notebook *notebook, const char *benchmark, int64_t *id,
                                Error *error) {
    int64_t complete_id = 0;
    RunFilter filter = candidates(benchmark, BIT(RUN_COMPLETE));
    TRY(db_find_run(notebook, &filter, &complete_id, error));
    filter.statuses |= BIT(RUN_INTERRUPTED);
    for (;; filter.older_than = *id) {
        SCOPED_ARENA(scratch);
        const Run *run = NULL;
        bool kept = false;
        TRY(db_find_run(notebook, &filter, id, error));
        TRY(load_if_any(notebook, &scratch, *id == complete_id ? 0 : *id, &run, error));
        TRY(run ? was_kept(notebook, run, &kept, error) : 0);
        if (!run || (kept && has_samples_for_interval(run))) {
            return 0;
        }
    }
}

/* A quick look with -n 3 does not displace a proper run of the very same thing just before it. */
static int prefer_longer_repeat(Notebook *notebook, Arena *arena, RunFilter filter,
                                const Run **current, Error *error) {
    const Run *latest = *current;
    if (!latest || has_samples_for_interval(latest)) {
        return 0;
    }
    IdList ids = {0};
    filter.older_than = latest->id;
    filter.limit = MOST_QUICK_LOOKS;
    TRY(db_find_runs(notebook, arena, &filter, &ids, error));
    EACH (id, &ids) {
        const Run *earlier = NULL;
        TRY(load_if_any(notebook, arena, *id, &earlier, error));
        if (!earlier || !runs_are_identical(earlier, latest) ||
            !runs_have_same_inputs(earlier, latest) ||
            machine_changes(arena, &earlier->machine, &latest->machine).count > 0) {
            break;
        }
        if (has_samples_for_interval(earlier)) {
            *current = earlier;
            break;
        }
    }
    return 0;
}

int standing_find_current(Context *context, Arena *arena, const char *benchmark,
                          const Run **current, Error *error) {
    Notebook *notebook = NULL;
    TRY(context_notebook(context, &notebook, error));
    int64_t id = 0;
    TRY(find_latest_complete(notebook, benchmark, &id, error));
    TRY(load_if_any(notebook, arena, id, current, error));
    return prefer_longer_repeat(notebook, arena, candidates(benchmark, BIT(RUN_COMPLETE)), current,
                                error);
}

static int judge_step(Context *context, Arena *arena, int64_t id, Comparison **comparison,
                      Error *error) {
    const Run *run = NULL;
    *comparison = NULL;
    TRY(load_if_any(context->notebook, arena, id, &run, error));
    return run ? judge_run(context, arena, run, comparison, error) : 0;
}

static int follow_chain(Context *context, Arena *arena, const IdList *path, const StepList *known,
                        Progress *progress, Error *error) {
    SCOPED_ARENA(index_arena);
    Map index = {0};
    for (size_t i = 0; known && i < known->count; i++) {
        map_put(&index_arena, &index, format_id('r', known->items[i].after_id).text, i);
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
        TRY(judge_step(context, &scratch, *id, &comparison, error));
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

static int use_controlled_runs(Context *context, Arena *arena, const StepList *known,
                               Progress *progress, Error *error) {
    SCOPED_ARENA(scratch);
    PairingList pairings = {0};
    TRY(db_list_pairings(context->notebook, &scratch, progress->current->benchmark, &pairings,
                         error));
    PairingList sound = those_with_an_interval(&scratch, &pairings);
    IdList path = chain_find(&scratch, &sound, progress->baseline, progress->current);
    if (path.count == 0 && sound.count < pairings.count) {
        path = chain_find(&scratch, &pairings, progress->baseline, progress->current);
    }
    if (path.count > 1) {
        return follow_chain(context, arena, &path, known, progress, error);
    }
    Comparison *comparison = NULL;
    if (path.count == 1) {
        TRY(judge_step(context, arena, path.items[0], &comparison, error));
    }
    if (comparison && comparison->counted > 0) {
        progress_compare(arena, progress, comparison);
    }
    return 0;
}

static int load_progress(Context *context, Arena *arena, const char *benchmark, const Run *current,
                         const StepList *known, Progress *progress, Error *error) {
    int64_t baseline_id = 0;
    const Run *baseline = current;
    TRY(db_find_baseline(context->notebook, benchmark, &baseline_id, error));
    if (!current || baseline_id != current->id) {
        TRY(load_if_any(context->notebook, arena, baseline_id, &baseline, error));
    }
    *progress = progress_start(baseline, current);
    if (!baseline || !current || baseline == current) {
        return 0;
    }
    TRY(use_controlled_runs(context, arena, known, progress, error));
    if (progress->basis == BASIS_NONE) {
        Comparison *comparison = NULL;
        TRY(judge_pair(context, arena, baseline, current, &comparison, error));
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
        TRY(was_kept(notebook, run, &kept, error));
    }
    *in_doubt = changed && !kept;
    return 0;
}

static int judge_all(Context *context, Arena *arena, const GoalList *goals,
                     const Progress *progress, GoalStatusList *statuses, Error *error) {
    bool in_doubt = false;
    TRY(is_output_in_doubt(context->notebook, progress, &in_doubt, error));
    *statuses = (GoalStatusList){0};
    EACH (goal, goals) {
        GoalStatus status = goal_judge(arena, goal, progress);
        if (in_doubt && status.state == GOAL_MET) {
            status.state = GOAL_UNJUDGED;
            status.remark = "the figure is there, but the program's output changed";
        }
        LIST_ADD(arena, statuses, status);
    }
    return 0;
}

static int warn_of_later_failure(Context *context, const Run *current, Error *error) {
    SCOPED_ARENA(scratch);
    RunFilter filter = candidates(current->benchmark, BIT(RUN_COMPLETE) | BIT(RUN_FAILED));
    int64_t id = 0;
    Run *latest = NULL;
    TRY(db_find_run(context->notebook, &filter, &id, error));
    TRY(id != current->id
            ? db_load_run(context->notebook, &scratch, id, RUN_WITHOUT_SAMPLES, &latest, error)
            : 0);
    if (latest && latest->status == RUN_FAILED) {
        doc_warn(context->page, "not-current",
                 text_printf(context->arena,
                             "the latest run of %s, %s, failed, so its figures are those of %s",
                             current->benchmark, format_id('r', id).text,
                             format_id('r', current->id).text));
    }
    return 0;
}

/* As after a stash, a switch of branch, or a merge of someone else's later runs. */
static int warn_of_other_code(Context *context, const Run *current, Error *error) {
    Code head;
    Error ignored;
    if (!context->repo || !current->code.tree ||
        vcs_resolve(context->repo, context->arena, "HEAD", &head, &ignored) < 0 || !head.tree ||
        text_equal(head.commit, current->code.commit) || code_same(&head, &current->code)) {
        return 0;
    }
    RunFilter filter = {.benchmark = current->benchmark,
                        .tree = head.tree,
                        .roles = OWN_ROLES,
                        .statuses = BIT(RUN_COMPLETE)};
    int64_t id = 0;
    TRY(db_find_run(context->notebook, &filter, &id, error));
    if (id != 0) {
        doc_warn(
            context->page, "not-current",
            text_printf(
                context->arena,
                "the figures of %s are those of its latest run, %s, but HEAD is the code of %s; "
                "`benchbook run` brings them up to date",
                current->benchmark, format_id('r', current->id).text, format_id('r', id).text));
    }
    return 0;
}

int standing_load(Context *context, Arena *arena, const char *benchmark, const StepList *known,
                  Standing *standing, Error *error) {
    const Run *current = NULL;
    GoalList goals = {0};
    standing->benchmark = benchmark;
    TRY(standing_find_current(context, arena, benchmark, &current, error));
    if (current) {
        TRY(warn_of_later_failure(context, current, error));
        TRY(warn_of_other_code(context, current, error));
    }
    TRY(project_goals(context, benchmark, &goals, error));
    TRY(load_progress(context, arena, benchmark, current, known, &standing->progress, error));
    return judge_all(context, arena, &goals, &standing->progress, &standing->goals, error);
}

int standing_judge_goals(Context *context, const Run *run, GoalStatusList *statuses, Error *error) {
    const char *benchmark = run->benchmark;
    Notebook *notebook = NULL;
    GoalList goals = {0};
    TRY(context_notebook(context, &notebook, error));
    TRY(project_goals(context, benchmark, &goals, error));
    bool needs_baseline = false;
    EACH (goal, &goals) {
        needs_baseline = needs_baseline || goal->kind == GOAL_SPEEDUP;
    }
    Progress progress = progress_start(NULL, run);
    if (needs_baseline) {
        TRY(load_progress(context, context->arena, benchmark, run, NULL, &progress, error));
    }
    return judge_all(context, context->arena, &goals, &progress, statuses, error);
}
