/* The benchmark of a run that has a definition, set up again to be executed without being timed. */
#ifndef CLI_WORKBENCH_H
#define CLI_WORKBENCH_H

#include "cli/context.h"
#include "model/run.h"

typedef struct Workbench Workbench;

/* Asks for consent (the command needs a --yes option), and builds the run's code: in the work tree
 * when that holds the same code, else in a scratch folder. Close it after a failure too. */
int workbench_open(Context *context, const Run *run, Workbench **workbench, Error *error);
/* Executes one case once, between its hooks, with `wrapper` before its command. A failure carries
 * the end of the standard error. After a signal, context->exit_status is set. */
int workbench_execute(Workbench *workbench, const char *case_name, const StringList *wrapper,
                      Error *error);
void workbench_close(Workbench **workbench);

#endif
