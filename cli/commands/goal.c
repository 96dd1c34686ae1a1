#include "base/clock.h"
#include "base/format.h"
#include "base/random.h"
#include "cli/judging.h"
#include "cli/project_file.h"
#include "cli/standing.h"
#include "db/goals.h"

static int check_work(const Goal *goal, const Case *item, Error *error) {
    if (goal->kind != GOAL_RATE || item->skipped || goal_fits_work(goal, item)) {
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

/* Catches a slip while the user is there to mend it. Before the first run, anything goes. */
static int check_fit(Context *context, const Goal *goal, Error *error) {
    if (goal->kind == GOAL_SPEEDUP && goal->target <= 1) {
        error_set(error, ERROR_USAGE, "a speedup of %s is no gain",
                  format_factor(goal->target).text);
        return FAIL_HINT(error, "a speedup is the time before over the time after: for half the "
                                "time, write 2x");
    }
    const Run *run = NULL;
    TRY(standing_find_current(context, context->arena, goal->benchmark, &run, error));
    if (!run) {
        return 0;
    }
    if (goal->case_name) {
        const Case *item = NULL;
        TRY(standing_find_case(context, run, goal->case_name, &item, error));
        return check_work(goal, item, error);
    }
    EACH (item, &run->cases) {
        TRY(check_work(goal, item, error));
    }
    return 0;
}

static int set_goal(Context *context, Goal *goal, Error *error) {
    TRY(check_fit(context, goal, error));
    SCOPED_TRANSACTION(transaction);
    GoalList goals = {0};
    TRY(db_begin(context->notebook, &transaction, error));
    TRY(db_list_goals(context->notebook, context->arena, goal->benchmark, &goals, error));
    EACH (old, &goals) {
        if (goals_ask_the_same(old, goal)) {
            TRY(db_remove_goal(context->notebook, old->id, error));
            doc_line(context->page, TONE_FAINT, "This replaces the goal %s.",
                     goal_describe(context->arena, old));
        }
    }
    goal->uid = random_uid(context->arena);
    goal->set_at = timestamp_now(context->arena);
    TRY(db_insert_goal(context->notebook, goal, error));
    return db_commit(&transaction, error);
}

/* `which` is NULL for the only goal, "all", a kind, or a target. */
static int choose_goals(Context *context, const GoalList *goals, const char *which,
                        GoalList *chosen, Error *error) {
    const char *case_name = option_value(context, "case");
    const char *stat = option_value(context, "stat");
    int kind = enum_named(goal_kind_names, COUNT_OF(goal_kind_names), which);
    bool by_target = which && kind < 0 && !text_equal(which, "all");
    Goal wanted = {0};
    if (by_target) {
        TRY(goal_parse(context->arena, which, stat, &wanted, error));
    } else if (stat) {
        TRY(goal_parse_stat(stat, &wanted.quantile, error));
    }
    EACH (goal, goals) {
        if ((kind < 0 || (int)goal->kind == kind) &&
            (!by_target || (goal->kind == wanted.kind && goal->target == wanted.target)) &&
            (!stat || (goal->kind == GOAL_TIME && goal->quantile == wanted.quantile)) &&
            (!case_name || text_equal(goal->case_name, case_name))) {
            LIST_ADD(context->arena, chosen, *goal);
        }
    }
    if (chosen->count == 1 || (chosen->count > 1 && which)) {
        return 0;
    }
    StringList names = {0};
    EACH (goal, goals) {
        LIST_ADD(context->arena, &names, goal_describe(context->arena, goal));
    }
    if (names.count == 0) {
        return FAIL(error, ERROR_USAGE, "there is no goal to remove");
    }
    error_set(error, ERROR_USAGE, "%s; the goals are: %s",
              chosen->count == 0 ? "no goal matches" : "several goals match",
              strings_summarise(context->arena, &names, 10));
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

static int remove_goals(Context *context, const char *benchmark, const char *which, Error *error) {
    GoalList goals = {0};
    GoalList chosen = {0};
    TRY(project_goals(context, benchmark, &goals, error));
    TRY(choose_goals(context, &goals, which, &chosen, error));
    FileBenchmarkList saved;
    TRY(project_file_load(context, &saved, error));
    EACH (goal, &chosen) {
        if (goal->id == 0) {
            error_set(error, ERROR_USAGE, "the goal %s comes from benchbook.json",
                      goal_describe(context->arena, goal));
            return FAIL_HINT(error, "take it out of that file");
        }
    }
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(context->notebook, &transaction, error));
    EACH (goal, &chosen) {
        TRY(db_remove_goal(context->notebook, goal->id, error));
        doc_line(context->page, TONE_PLAIN, "Removed the goal %s from the notebook.",
                 goal_describe(context->arena, goal));
        if (is_saved(project_file_find(&saved, benchmark), goal)) {
            doc_line(context->page, TONE_DOUBTFUL,
                     "benchbook.json has it too, so it holds until you take it out of that file.");
        }
    }
    return db_commit(&transaction, error);
}

static int run_goal(Context *context, Error *error) {
    const char *target =
        context->operands.count > 0 ? strings_join(context->arena, &context->operands, " ") : NULL;
    bool removing = option_given(context, "remove");
    Goal goal = {.case_name = option_value(context, "case")};
    if (target && !removing) {
        TRY(goal_parse(context->arena, target, option_value(context, "stat"), &goal, error));
    } else if (!removing && (goal.case_name || option_given(context, "stat"))) {
        error_set(error, ERROR_USAGE, "--case and --stat describe a goal, and none was given");
        return FAIL_HINT(error, "add a target, as in benchbook goal 200ms --stat p95");
    }
    TRY(drift_check_option(context, error));
    TRY(context_benchmark(context, &goal.benchmark, error));
    if (removing) {
        TRY(remove_goals(context, goal.benchmark, target, error));
    } else if (target) {
        TRY(set_goal(context, &goal, error));
    }
    Standing standing;
    TRY(standing_load(context, context->arena, goal.benchmark, NULL, &standing, error));
    const Run *current = standing.progress.current;
    doc_field(context->page, "benchmark", NULL, cell_text(goal.benchmark));
    doc_field(context->page, "current", NULL,
              cell_id(context->arena, 'r', current ? current->id : 0));
    if (standing.goals.count == 0) {
        doc_line(context->page, TONE_PLAIN, "%s has no goal. Set one with, say: benchbook goal 2x",
                 goal.benchmark);
    } else if (current) {
        doc_line(context->page, TONE_FAINT, "%s, as of %s", goal.benchmark,
                 format_id('r', current->id).text);
    }
    goals_section(context->page, &standing.goals);
    return 0;
}

static const Option options[] = {
    {"case", 0, OPTION_VALUE, "NAME", COMPLETE_NOTHING, "For one case, not the whole benchmark"},
    {"stat", 0, OPTION_VALUE, "STAT", COMPLETE_NOTHING,
     "What a time goal judges: median (the default) or a percentile such as p95"},
    {"remove", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING,
     "Remove the goal with this TARGET, those of a kind (speedup, time, rate, memory), or all"},
    {0},
};

const Command goal_command = {
    .name = "goal",
    .rank = 130,
    .usage = "[TARGET]",
    .summary = "Show, set or remove goals",
    .description =
        "TARGET is a speedup over the baseline (3x), a time (200ms), a rate (50MB/s, 1000items/s) "
        "or a memory ceiling (64MiB). A new goal replaces one of the same kind, case and "
        "statistic; others stand beside it.\n\n"
        "A goal is met or not met only when the whole interval lies on one side of it. Otherwise "
        "it is too close to call.",
    .options = {options, drift_options},
    .examples = (const Example[]){{"Three times as fast as the baseline", "benchbook goal 3x"},
                                  {"19 executions in 20 within 200 ms",
                                   "benchbook goal 200ms --stat p95 --case big.txt"},
                                  {"Drop a goal", "benchbook goal --remove 3x"},
                                  {0}},
    .most_operands = 3,
    .run = run_goal,
};
