/* The control: old code, built in a scratch copy to be measured beside the new. Above all, the two
 * sides must never run the same code unnoticed. */
#ifndef CLI_MEASURING_CONTROL_H
#define CLI_MEASURING_CONTROL_H

#include "cli/measuring/site.h"
#include "measure/watch.h"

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
    Run *after_run;
    Watch home;         /* on the user's tree */
    Watch copy;         /* on the new side's copy */
    StringList changed; /* the paths in which the sides differ */
} Control;

/* The state that a REF names. */
int old_state_resolve(Context *context, const char *benchmark, const char *ref, OldState *state,
                      Error *error);
OldState old_state_of_run(Context *context, const Run *run);

/* Builds both sides. A failure says why there can be no control, and its hint what to do. */
int control_build(Control *control, const OldState *old, Error *error);
/* Starts to watch what gets opened; what is learnt may become a warning on the run. */
void control_watch(Control *control, Run *after_run);
/* For Session.check_sides: fails when the warm-up reached code in the user's tree. */
int control_check(void *control, Error *error);
void control_release(Control *control);

#endif
