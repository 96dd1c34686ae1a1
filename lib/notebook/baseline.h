/* The run that progress is measured from, and what moves it. */
#ifndef NOTEBOOK_BASELINE_H
#define NOTEBOOK_BASELINE_H

#include "model/run.h"
#include "notebook/project.h"

/* A benchmark's baseline before and after some change to the notebook. */
typedef struct {
    const char *benchmark;
    int64_t former_id;
    int64_t present_id;
} BaselineShift;

/* Refuses a run that cannot be a baseline. */
int baseline_move(Project *project, const Run *run, Error *error);
/* Forgets a run, or brings it back. */
int baseline_forget_run(Project *project, int64_t id, bool forgotten, BaselineShift *shift,
                        Error *error);

#endif
