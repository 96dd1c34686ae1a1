/* Comparisons and outcomes, loaded from the notebook. All that is loaded goes into `arena`, so a
 * caller that judges many experiments can pass a scratch one. Nothing here warns on the page. */
#ifndef CLI_JUDGING_H
#define CLI_JUDGING_H

#include "analysis/comparison.h"
#include "cli/context.h"
#include "db/runs.h"
#include "model/experiment.h"

/* For every command that judges: --drift. */
extern const Option drift_options[];
/* --drift is read only where there are two runs, and a slip should show before that. */
int drift_check_option(const Context *context, Error *error);

/* Two runs with their samples. Measured apart, the drift allowance is --drift where the command has
 * that option, else learned, else the default. It has an outcome when `after` tests an experiment
 * and `before` is its control, or without one, that experiment's "before". */
int judge_pair(Context *context, Arena *arena, const Run *before, const Run *after,
               Comparison **comparison, Error *error);
/* A run with its samples against its control, else its experiment's "before"; else NULL. */
int judge_run(Context *context, Arena *arena, const Run *run, Comparison **comparison,
              Error *error);
/* The same for a row of a list: from wall times alone, and with the outcome that the run has by
 * itself, whatever other attempts gave. */
int judge_run_alone(Context *context, Arena *arena, const Run *run, Comparison **comparison,
                    Error *error);
/* The comparison of the experiment's latest run, whose outcome is the experiment's; NULL while
 * nothing has tested it. The latest run that has an outcome is preferred. */
int judge_experiment(Context *context, Arena *arena, const Experiment *experiment, RunDetail detail,
                     Comparison **comparison, Error *error);

#endif
