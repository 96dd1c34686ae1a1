/* Setting and removing goals. */
#ifndef NOTEBOOK_GOALS_H
#define NOTEBOOK_GOALS_H

#include "model/goal.h"
#include "notebook/project.h"

/* The notebook's, and those of benchbook.json that no notebook goal of the same kind, case and
 * statistic replaces. The file's have id 0. */
int goals_in_force(Project *project, const char *benchmark, GoalList *goals, Error *error);
/* Refuses a goal that the current run could not be judged by. */
int goal_set(Project *project, Goal *goal, GoalList *replaced, Error *error);

/* Any member may be NULL. */
typedef struct {
    const char *which; /* "all", a kind or a target; NULL is the only goal */
    const char *case_name;
    const char *stat;
} GoalChoice;

typedef struct {
    Goal goal;
    bool still_in_file; /* benchbook.json has it too */
} RemovedGoal;

typedef LIST(RemovedGoal) RemovedGoalList;

int goals_remove(Project *project, const char *benchmark, const GoalChoice *choice,
                 RemovedGoalList *removed, Error *error);

#endif
