#ifndef CLI_MEASURING_STALENESS_H
#define CLI_MEASURING_STALENESS_H

#include "cli/measuring/site.h"

/* Adds `stale-executable` to a run of the work tree's code when nothing builds its program and the
 * source has moved on since. */
int warn_if_stale(Context *context, const Site *site, Run *run, Error *error);

#endif
