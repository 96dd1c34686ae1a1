/* Whether a goal is met. It is met or missed only when the whole interval lies on one side. */
#ifndef ANALYSIS_GOALS_H
#define ANALYSIS_GOALS_H

#include "model/goal.h"
#include "model/run.h"
#include "render/document.h"

typedef enum {
    GOAL_UNJUDGED, /* there is nothing to judge it by */
    GOAL_MET,
    GOAL_NOT_MET,
    GOAL_TOO_CLOSE,
} GoalState;

typedef struct {
    Goal goal;
    GoalState state;
    double value; /* where the run stands, in the goal's unit */
    double low;
    double high;
    double remaining;      /* the factor still to gain; 1 or less once the value is there */
    const char *case_name; /* of several cases, the one furthest from the goal */
    const char *remark;    /* why it is unjudged or too close to call */
} GoalStatus;

typedef LIST(GoalStatus) GoalStatusList;

/* "3×", "p95 under 200 ms on big.txt". */
const char *goal_describe(Arena *arena, const Goal *goal);
/* A line for each goal, and "goals" in JSON. */
void goals_section(Node *page, const GoalStatusList *statuses);

#endif
