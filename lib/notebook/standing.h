/* Where a benchmark stands, loaded from the notebook. */
#ifndef NOTEBOOK_STANDING_H
#define NOTEBOOK_STANDING_H

#include "analysis/standing.h"
#include "notebook/project.h"

/* Progress up to the current run, and the goals in force. `known`, if not NULL, has steps that were
 * judged already, which saves loading their samples again. Warns when a later run failed. */
int standing_load(Project *project, Arena *arena, const char *benchmark, const StepList *known,
                  Standing *standing, Error *error);
/* For a page that does not say by itself that the work tree is other code. */
void standing_warn_if_stale(const Project *project, const Standing *standing);
/* Only the goals, for a stored run with its samples. Costs nothing without a speedup goal. */
int standing_judge_goals(Project *project, const Run *run, GoalStatusList *statuses, Error *error);

#endif
