/* Whether a goal is met. It is met or missed only when the whole interval lies on one side. */
#ifndef ANALYSIS_GOALS_H
#define ANALYSIS_GOALS_H

#include "analysis/progress.h"
#include "model/goal.h"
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
    const char *command;   /* that would settle it, or NULL */
} GoalStatus;

typedef LIST(GoalStatus) GoalStatusList;

/* "3×" or "200ms": as it was typed, since a rounded target could seem met when it is not. */
const char *goal_target_shown(Arena *arena, const Goal *goal);
/* "3×", "p95 under 200ms on big.txt". */
const char *goal_describe(Arena *arena, const Goal *goal);
/* Judges progress->current. Only a speedup goal needs the rest of `progress`. */
GoalStatus goal_judge(Arena *arena, const Goal *goal, const Progress *progress);
GoalStatus goal_unjudged(const Goal *goal, const char *remark);
/* The speedup still needed for a goal that is not reached and that speed can meet; else NaN. */
double goal_speedup_needed(const GoalStatus *status);
/* The largest of those, or NaN. */
double goals_speedup_needed(const GoalStatusList *goals);
/* Whether the case counts its work in the unit of this rate goal. */
bool goal_fits_work(const Goal *goal, const Case *item);

/* "met", "1.25× to go" and the like, for a table. */
Cell goal_state_cell(Arena *arena, const GoalStatus *status);
/* The state of a lone goal, else how many are met. */
Cell goals_cell(Arena *arena, const GoalStatusList *goals);
/* A line for each goal, and "goals" in JSON. */
void goals_section(Node *page, const GoalStatusList *statuses);

#endif
