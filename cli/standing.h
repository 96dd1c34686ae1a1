/* Where a benchmark stands, loaded from the notebook. */
#ifndef CLI_STANDING_H
#define CLI_STANDING_H

#include "analysis/standing.h"
#include "cli/context.h"

/* The benchmark's current run with its samples, or NULL. That is its latest complete one, leaving
 * out controls, `versus`, old code, forgotten runs and discarded experiments. One too short for an
 * interval yields to a longer run of the same thing. */
int standing_find_current(Context *context, Arena *arena, const char *benchmark,
                          const Run **current, Error *error);

/* Progress up to the current run, and the goals in force. `known`, if not NULL, has steps that were
 * judged already, which saves loading their samples again. Warns when that run is out of date. */
int standing_load(Context *context, Arena *arena, const char *benchmark, const StepList *known,
                  Standing *standing, Error *error);
/* Only the goals, for a stored run with its samples. Costs nothing without a speedup goal. */
int standing_judge_goals(Context *context, const Run *run, GoalStatusList *statuses, Error *error);

/* The case that the user named. The error lists the others. */
int standing_find_case(Context *context, const Run *run, const char *name, const Case **item,
                       Error *error);

#endif
