/* The control: old code, built in a scratch copy to be measured beside the new. */
#ifndef CLI_MEASURING_CONTROL_H
#define CLI_MEASURING_CONTROL_H

#include "cli/measuring/guard.h"

/* A state of the code to measure again. */
typedef struct {
    Code code;
    const Run *run;               /* that measured it, or NULL */
    const Definition *definition; /* NULL: today's */
} OldState;

typedef struct {
    Yard *yard;
    Site before;
    Site *after;
    Guard guard;
} Control;

/* The state that a REF names. */
int old_state_resolve(Context *context, const char *benchmark, const char *ref, OldState *state,
                      Error *error);
OldState old_state_of_run(Context *context, const Run *run);

/* Builds both sides. A failure says why there can be no control, and its hint what to do. */
int control_build(Control *control, const OldState *old, Error *error);
void control_release(Control *control);

#endif
