#include "cli/context.h"
#include "notebook/benchmarks.h"
#include "notebook/goals.h"
#include "notebook/standing.h"
#include "pages/goal_section.h"

static int set_goal(Context *context, Goal *goal, Error *error) {
    GoalList replaced = {0};
    TRY(goal_set(context->project, goal, &replaced, error));
    EACH (old, &replaced) {
        doc_line(context->page, TONE_FAINT, "This replaces the goal %s.",
                 goal_describe(context->arena, old));
    }
    return 0;
}

static int remove_goals(Context *context, const char *benchmark, const char *which, Error *error) {
    GoalChoice choice = {which, option_value(context, "case"), option_value(context, "stat")};
    RemovedGoalList removed = {0};
    TRY(goals_remove(context->project, benchmark, &choice, &removed, error));
    EACH (item, &removed) {
        doc_line(context->page, TONE_PLAIN, "Removed the goal %s from the notebook.",
                 goal_describe(context->arena, &item->goal));
        if (item->still_in_file) {
            doc_line(context->page, TONE_DOUBTFUL,
                     "benchbook.json has it too, so it holds until you take it out of that file.");
        }
    }
    return 0;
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
    TRY(project_benchmark(context->project, &goal.benchmark, error));
    if (removing) {
        TRY(remove_goals(context, goal.benchmark, target, error));
    } else if (target) {
        TRY(set_goal(context, &goal, error));
    }
    Standing standing;
    TRY(standing_load(context->project, context->arena, goal.benchmark, NULL, &standing, error));
    standing_warn_if_stale(context->project, &standing);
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
        "or a memory ceiling (64MiB), or a value for any metric to reach (size=200KiB, rps=5000). "
        "A speedup is of the judged metric. A new goal replaces one of the same kind, case and "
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
