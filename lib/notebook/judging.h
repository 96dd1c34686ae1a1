/* Comparisons and outcomes, loaded from the notebook, by the criteria of the later run. All that is
 * loaded goes into `arena`, so a caller that judges many experiments can pass a scratch one.  */
#ifndef NOTEBOOK_JUDGING_H
#define NOTEBOOK_JUDGING_H

#include "analysis/comparison.h"
#include "model/experiment.h"
#include "notebook/run_queries.h"

/* Two runs with their samples. Measured apart, the drift allowance is the one that the user
 * gave, else learned, else the default. It has an outcome when `after` tests an experiment
 * and `before` is its control, or without one, that experiment's "before". */
int judge_pair(Project *project, Arena *arena, const Run *before, const Run *after,
               Comparison **comparison, Error *error);
/* A run with its samples against its control, else its experiment's "before"; else NULL. */
int judge_run(Project *project, Arena *arena, const Run *run, Comparison **comparison,
              Error *error);
/* The same, else against the previous run; else NULL. */
int judge_latest(Project *project, const Run *run, Previous purpose, Comparison **comparison,
                 Error *error);
/* As judge_run, for a row of a list: from no more than its criteria need, and with the outcome that
 * the run has by itself, whatever other attempts gave. */
int judge_run_alone(Project *project, Arena *arena, const Run *run, Comparison **comparison,
                    Error *error);
/* The comparison of the experiment's latest run, whose outcome is the experiment's; NULL while
 * nothing has tested it. The latest run that has an outcome is preferred. */
int judge_experiment(Project *project, Arena *arena, const Experiment *experiment, RunDetail detail,
                     Comparison **comparison, Error *error);

#endif
