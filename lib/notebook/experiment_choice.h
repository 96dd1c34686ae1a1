/* Which experiment the user means. */
#ifndef NOTEBOOK_EXPERIMENT_CHOICE_H
#define NOTEBOOK_EXPERIMENT_CHOICE_H

#include "analysis/comparison.h"
#include "model/experiment.h"
#include "notebook/project.h"

typedef struct {
    Experiment *experiment; /* NULL for a run that has a control and tests no hypothesis */
    Comparison *comparison; /* that gives the experiment's outcome; else that run's */
} TestedChange;

/* A run stands for the experiment that it tests or repeats. With NULL, it is the benchmark's latest
 * experiment, the user's own before another's. Fails where nothing has been compared. */
int tested_change_find(Project *project, const char *ref, TestedChange *change, Error *error);

#endif
