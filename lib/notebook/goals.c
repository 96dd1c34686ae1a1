#include "notebook/goals.h"

#include "analysis/goals.h"
#include "base/clock.h"
#include "base/format.h"
#include "base/random.h"
#include "db/goals.h"
#include "notebook/criteria_choice.h"
#include "notebook/current.h"
#include "notebook/project_file.h"

#include <math.h>

static bool is_replaced(const Goal *goal, const GoalList *newer) {
    EACH (other, newer) {
        if (other->id != 0 && goals_ask_the_same(other, goal)) {
            return true;
        }
    }
    return false;
}

int goals_in_force(Project *project, const char *benchmark, GoalList *goals, Error *error) {
    FileBenchmarkList saved;
    *goals = (GoalList){0};
    TRY(db_list_goals(project->notebook, project->arena, benchmark, goals, error));
    TRY(project_file_load(project, &saved, error));
    const FileBenchmark *entry = file_benchmark_find(&saved, benchmark);
    for (size_t i = 0; entry && i < entry->goals.count; i++) {
        if (!is_replaced(&entry->goals.items[i], goals)) {
            LIST_ADD(project->arena, goals, entry->goals.items[i]);
        }
    }
    return 0;
}

static int check_work(const Goal *goal, const Case *item, Error *error) {
    if (goal->kind != GOAL_RATE || goal->metric || item->skipped || goal_fits_work(goal, item)) {
        return 0;
    }
    const char *unit = goal->unit ? goal->unit : "bytes";
    if (!isnan(item->work)) {
        error_set(error, ERROR_USAGE, "%s counts its work in %s, not in %s", item->name,
                  item->work_unit ? item->work_unit : "bytes", unit);
    } else {
        error_set(error, ERROR_USAGE, "%s has no amount of work, so it has no rate", item->name);
    }
    return FAIL_HINT(
        error, "say how much one execution does: benchbook run --work AMOUNT --unit %s", unit);
}

static int check_metric(Project *project, const Goal *goal, const Run *run, Error *error) {
    TRY(criteria_require_metric(project->arena, run, "the goal", goal->metric, error));
    const Metric *metric = run_metric(project->arena, run, goal->metric);
    if (goal_fits_metric(goal, metric)) {
        return 0;
    }
    error_set(error, ERROR_USAGE, "the goal %s is not in the unit of %s",
              goal_describe(project->arena, goal), goal->metric);
    return FAIL_HINT(error,
                     metric_is_time(metric) ? "give a time, such as 200ms" : "give a bare number");
}

/* Catches a slip while the user is there to mend it. Before the first run, anything goes. */
static int check_fit(Project *project, const Goal *goal, Error *error) {
    if (goal->kind == GOAL_SPEEDUP && goal->target <= 1) {
        error_set(error, ERROR_USAGE, "a speedup of %s is no gain",
                  format_factor(goal->target).text);
        return FAIL_HINT(error, "a speedup is the time before over the time after: for half the "
                                "time, write 2x");
    }
    const Run *run = NULL;
    TRY(current_run_load(project, project->arena, goal->benchmark, &run, NULL, error));
    if (!run) {
        return 0;
    }
    if (goal->metric) {
        TRY(check_metric(project, goal, run, error));
    }
    if (goal->case_name) {
        const Case *item = NULL;
        TRY(run_require_case(project, run, goal->case_name, &item, error));
        return check_work(goal, item, error);
    }
    EACH (item, &run->cases) {
        TRY(check_work(goal, item, error));
    }
    return 0;
}

int goal_set(Project *project, Goal *goal, GoalList *replaced, Error *error) {
    TRY(check_fit(project, goal, error));
    SCOPED_TRANSACTION(transaction);
    GoalList goals = {0};
    TRY(db_begin(project->notebook, &transaction, error));
    TRY(db_list_goals(project->notebook, project->arena, goal->benchmark, &goals, error));
    EACH (old, &goals) {
        if (goals_ask_the_same(old, goal)) {
            TRY(db_remove_goal(project->notebook, old->id, error));
            LIST_ADD(project->arena, replaced, *old);
        }
    }
    goal->uid = random_uid(project->arena);
    goal->set_at = timestamp_now(project->arena);
    TRY(db_insert_goal(project->notebook, goal, error));
    return db_commit(&transaction, error);
}

static int choose_goals(Project *project, const GoalList *goals, const GoalChoice *choice,
                        GoalList *chosen, Error *error) {
    const char *which = choice->which;
    const char *stat = choice->stat;
    int kind = enum_named(goal_kind_names, COUNT_OF(goal_kind_names), which);
    bool by_target = which && kind < 0 && !text_equal(which, "all");
    Goal wanted = {0};
    if (by_target) {
        TRY(goal_parse(project->arena, which, stat, &wanted, error));
    } else if (stat) {
        TRY(goal_parse_stat(stat, &wanted.quantile, error));
    }
    EACH (goal, goals) {
        if ((kind < 0 || (int)goal->kind == kind) &&
            (!by_target || (goal->kind == wanted.kind && text_equal(goal->metric, wanted.metric) &&
                            goal->target == wanted.target)) &&
            (!stat || (goal->kind == GOAL_TIME && goal->quantile == wanted.quantile)) &&
            (!choice->case_name || text_equal(goal->case_name, choice->case_name))) {
            LIST_ADD(project->arena, chosen, *goal);
        }
    }
    if (chosen->count == 1 || (chosen->count > 1 && which)) {
        return 0;
    }
    StringList names = {0};
    EACH (goal, goals) {
        LIST_ADD(project->arena, &names, goal_describe(project->arena, goal));
    }
    if (names.count == 0) {
        return FAIL(error, ERROR_USAGE, "there is no goal to remove");
    }
    error_set(error, ERROR_USAGE, "%s; the goals are: %s",
              chosen->count == 0 ? "no goal matches" : "several goals match",
              strings_summarise(project->arena, &names, 10));
    return FAIL_HINT(error, "give --remove a target, a kind (speedup, time, rate, memory) or all");
}

static bool is_saved(const FileBenchmark *entry, const Goal *goal) {
    for (size_t i = 0; entry && i < entry->goals.count; i++) {
        const Goal *saved = &entry->goals.items[i];
        if (goals_ask_the_same(saved, goal) && saved->target == goal->target) {
            return true;
        }
    }
    return false;
}

int goals_remove(Project *project, const char *benchmark, const GoalChoice *choice,
                 RemovedGoalList *removed, Error *error) {
    GoalList goals = {0};
    GoalList chosen = {0};
    TRY(goals_in_force(project, benchmark, &goals, error));
    TRY(choose_goals(project, &goals, choice, &chosen, error));
    FileBenchmarkList saved;
    TRY(project_file_load(project, &saved, error));
    EACH (goal, &chosen) {
        if (goal->id == 0) {
            error_set(error, ERROR_USAGE, "the goal %s comes from benchbook.json",
                      goal_describe(project->arena, goal));
            return FAIL_HINT(error, "take it out of that file");
        }
    }
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(project->notebook, &transaction, error));
    EACH (goal, &chosen) {
        TRY(db_remove_goal(project->notebook, goal->id, error));
        LIST_ADD(project->arena, removed,
                 (RemovedGoal){*goal, is_saved(file_benchmark_find(&saved, benchmark), goal)});
    }
    return db_commit(&transaction, error);
}
