#include "cli/goal_line.h"

#include "cli/standing.h"

int judge_goals(Context *context, const Run *run, GoalStatusList *statuses, Error *error) {
    return standing_judge_goals(context, run->benchmark, run, statuses, error);
}

int page_goal_line(Context *context, Node *page, const Run *run, Error *error) {
    GoalStatusList statuses = {0};
    if (run->status == RUN_COMPLETE && !run->historic) {
        TRY(judge_goals(context, run, &statuses, error));
    }
    goals_section(page, &statuses);
    return 0;
}
