/* The control: old code, built in a private copy to be measured beside the new. */
#ifndef SESSION_CONTROL_H
#define SESSION_CONTROL_H

#include "session/session.h"

/* A state of the code to measure again. */
typedef struct {
    Code code;
    const Run *run;               /* that measured it, or NULL */
    const Definition *definition; /* NULL: today's */
    bool is_revision;             /* whose definition is trusted, like its Makefile */
} OldState;

/* The state that a REF names. One that the notebook has only as a patch needs the user's consent.
 */
int old_state_resolve(Project *project, const char *benchmark, const char *ref, OldState *state,
                      Error *error);
OldState old_state_of_run(Project *project, const Run *run);
/* Gives a revision today's definition, but for what its own benchbook.json says otherwise than
 * today's file, and `amendment` does not. */
int old_state_define(Project *project, const Benchmark *today, const Amendment *amendment,
                     OldState *state, Error *error);

/* Makes the old code and today's the session's sides. A failure says why there can be no control,
 * and its hint what to do. */
int control_prepare(Session *session, const OldState *old, Side *today, Error *error);
/* Adds `base-moved` to `run` if the control, typed as `ref`, has commits that the run's code lacks.
 */
int control_warn_if_moved(Project *project, const char *ref, const Side *control, Run *run,
                          Error *error);
/* The stored run that the control should behave like, with its samples; NULL when it ran other
 * code, another command or elsewhere. */
int control_load_repeated(Project *project, const OldState *old, const Side *control,
                          const Run **repeated, Error *error);
/* Once it is measured: adds `control-differs` to `run` if the control is another executable than
 * that one, and faster or slower than drift explains. */
void control_check_speed(Project *project, const Run *repeated, const Run *control, Run *run);

#endif
