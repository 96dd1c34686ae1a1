/* The difference between two states of the code, as a patch for people to read. */
#ifndef CLI_CODE_CHANGE_H
#define CLI_CODE_CHANGE_H

#include "cli/context.h"
#include "model/experiment.h"
#include "model/run.h"

typedef struct {
    const char *name; /* "r7", a revision, or "the work tree" */
    Code code;
    const Definition *definition; /* NULL unless it is a run's */
} CodeState;

typedef struct {
    CodeState before;
    CodeState after;
    const char *patch;   /* "" when the code is the same; NULL when it cannot be had */
    const char *unknown; /* then, why not */
} CodeChange;

CodeState code_state_of_run(Arena *arena, const Run *run);
int code_state_of_work_tree(Context *context, const Definition *definition, CodeState *state,
                            Error *error);

/* These fail only when the notebook does. The patch is in `arena`. */
int code_change_between(Context *context, Arena *arena, CodeState before, CodeState after,
                        CodeChange *change, Error *error);
/* From an experiment's "before" to `after`, one of its runs. With NULL: to its latest run, or while
 * it is open and has none, to the work tree. */
int code_change_of_experiment(Context *context, Arena *arena, const Experiment *experiment,
                              const Run *after, CodeChange *change, Error *error);
/* Its "before" alone; the name is NULL while it has none. */
int code_state_before(Context *context, Arena *arena, const Experiment *experiment,
                      CodeState *state, Error *error);

#endif
