#ifndef SESSION_STALENESS_H
#define SESSION_STALENESS_H

#include "notebook/project.h"
#include "workspace/side.h"

/* Adds `stale-executable` to a run of the work tree's code when nothing builds its program and the
 * source has moved on since. */
int warn_if_stale(Project *project, const Side *side, Run *run, Error *error);

#endif
