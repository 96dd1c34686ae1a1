/* Putting back what an experiment changed: the files that differ between its "before" and its
 * latest run, and the benchmark's definition. Nothing else of the user's is touched. */
#ifndef NOTEBOOK_REVERTING_H
#define NOTEBOOK_REVERTING_H

#include "model/experiment.h"
#include "notebook/project.h"

typedef struct {
    StringList paths;          /* that were put back */
    const char *undo;          /* the shell command that brings them again; NULL without any */
    const Definition *dropped; /* these two are NULL where the definition stays */
    const Definition *restored;
} Reversal;

/* For a definition that would come back from another person's notebook. To be asked first, while
 * the notebook is not locked. */
int revert_ask_consent(Project *project, const Experiment *experiment, Error *error);
/* Refuses, and changes nothing, if one of the files was edited since it was measured. */
int experiment_revert(Project *project, const Experiment *experiment, Reversal *reversal,
                      Error *error);

#endif
