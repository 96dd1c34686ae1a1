/* Where a run stands against its benchmark's goals. */
#ifndef CLI_GOAL_LINE_H
#define CLI_GOAL_LINE_H

#include "analysis/goals.h"
#include "cli/context.h"

/* One status for each goal in force. The run is stored, and has its samples. */
int judge_goals(Context *context, const Run *run, GoalStatusList *statuses, Error *error);
/* How `run` ends: a line for each goal, and "goals" in JSON. Writes no line without a goal, or for
 * a run that is incomplete or of old code. */
int page_goal_line(Context *context, Node *page, const Run *run, Error *error);

#endif
