/* Where the work stands: every benchmark, its open experiment, and what comes next. */
#ifndef NOTEBOOK_STATUS_H
#define NOTEBOOK_STATUS_H

#include "analysis/advice.h"
#include "analysis/standing.h"
#include "model/experiment.h"
#include "notebook/project.h"

typedef enum {
    NEXT_RUN,
    NEXT_HYPOTHESIS,
    NEXT_EDIT, /* the work tree is still the experiment's "before" */
    NEXT_FIX,
    NEXT_KEEP,
    NEXT_DISCARD,
    NEXT_REVERT, /* what was discarded is still there */
    NEXT_IMPORT, /* benchbook has no command for it */
} NextStep;

typedef struct {
    Overview overview;
    double total; /* of its cases now, in the judged metric; NaN without a run */
    WorkTreeState work_tree;
    const Experiment *open; /* or NULL */
    Outcome outcome;        /* of that experiment */
    bool is_tested;         /* by a run of the work tree's code, which gives the advice */
    Advice advice;
    NextStep next;
} BenchmarkStatus;

typedef LIST(BenchmarkStatus) BenchmarkStatusList;

/* The one last used first; with -b, only that one. */
int status_load(Project *project, BenchmarkStatusList *statuses, Error *error);

#endif
