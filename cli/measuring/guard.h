/* The two sides of a control must never run the same code unnoticed. A Guard watches a build, or
 * the first executions, for the ways in which that happens: reading code from the user's own tree,
 * building into one place outside it, or never touching what differs. A zeroed Guard is idle. */
#ifndef CLI_MEASURING_GUARD_H
#define CLI_MEASURING_GUARD_H

#include "cli/measuring/site.h"
#include "measure/watch.h"

typedef struct {
    Yard *yard;
    const Stage *stage;
    Watch home; /* on the user's tree */
    Watch copy; /* on the stage's copy */

    StringList outside; /* of a build: what the command names beyond the user's tree */
    NumberList changed_at;

    const Site *after; /* of an execution */
    bool same_command;
    Run *run;
} Guard;

void guard_watch_build(Guard *guard, Yard *yard, const Stage *stage);
int guard_check_build(Guard *guard, Error *error);
/* What is only suspicious becomes a warning on `run`. */
void guard_watch_execution(Guard *guard, Yard *yard, const Site *before, const Site *after,
                           Run *run);
/* For Session.check_sides. */
int guard_check_execution(void *context, Error *error);
void guard_stop(Guard *guard);

#endif
