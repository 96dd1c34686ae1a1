/* A side's server: started once, kept warm across the rounds, and ended whatever happens. */
#ifndef WORKSPACE_SERVER_H
#define WORKSPACE_SERVER_H

#include "workspace/workspace.h"

/* Gives the side its {port}, and returns once its server is ready. Does nothing without --server.
 */
int server_start(Workspace *workspace, Side *side, Error *error);
/* Before the first sample: what the server was seen to do counts as the command's, and it is traced
 * no longer. */
void server_end_tracing(Side *side);
/* Asks it to end, and kills it if it does not. */
void server_stop(Side *side);

#endif
