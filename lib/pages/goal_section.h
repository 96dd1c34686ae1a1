/* Goals in words. */
#ifndef PAGES_GOAL_SECTION_H
#define PAGES_GOAL_SECTION_H

#include "analysis/goals.h"
#include "render/document.h"

/* "met", "1.25× to go" and the like, for a table. */
Cell goal_state_cell(Arena *arena, const GoalStatus *status);
/* The state of a lone goal, else how many are met. */
Cell goals_cell(Arena *arena, const GoalStatusList *goals);
/* A line for each goal, and "goals" in JSON. */
void goals_section(Node *page, const GoalStatusList *statuses);

#endif
