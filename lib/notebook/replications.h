/* The measurements that `repeat` made of an experiment. They stand beside its outcome, and never
 * change it. */
#ifndef NOTEBOOK_REPLICATIONS_H
#define NOTEBOOK_REPLICATIONS_H

#include "analysis/agreement.h"
#include "model/experiment.h"
#include "notebook/project.h"

/* Oldest first, in the project's arena. Forgotten ones are among them, or one could repeat until it
 * agreed. `original` is the experiment's comparison, or NULL. */
int replications_load(Project *project, const Experiment *experiment, const Comparison *original,
                      ReplicationList *replications, Error *error);
/* Refuses a run of a replication, which the user named as `purpose`, such as "the baseline". */
int replication_refuse(const Run *run, const char *purpose, Error *error);

#endif
