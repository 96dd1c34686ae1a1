/* Whether the goals are within reach, by Amdahl's law. */
#ifndef PAGES_REACH_H
#define PAGES_REACH_H

#include "model/experiment.h"
#include "notebook/standing.h"
#include "render/document.h"

/* For each goal that speed can still meet, the functions and regions that could reach it alone
 * ("reach" in JSON). */
int reach_section(Project *project, Node *page, const Standing *standing, Error *error);
/* The same as a whole page. `*said` is false when there is no such goal, or no profile or region.
 */
int reach_page(Project *project, Node *page, const Standing *standing, bool *said, Error *error);
/* The speedup that a table of one case's hot spots may hold against them, or NaN. What a goal asks
 * of several cases it does not ask of each, so there reach_section has to answer. */
double goal_for_hot_spots(const Run *run, const GoalStatusList *goals);
/* That answer, where it is needed. `goals` is empty unless `run` is the current one. */
int reach_beside_hot_spots(Project *project, Node *page, const Run *run,
                           const GoalStatusList *goals, Error *error);

/* The current times after these parts have gained their speedups ("projected"; the speedups may be
 * NaN), and what the parts must gain for each goal ("goals"). `case_name` may be NULL. */
int reach_project(Project *project, Node *page, const Standing *standing, const char *case_name,
                  const PartList *parts, Error *error);

#endif
