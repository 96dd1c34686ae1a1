/* The commands of a sliced round. One runs at a time while the others are stopped, and each one's
 * time is the sum of its turns. A command is stopped only while it works, never while it waits, or
 * it would wait for free; and only if all its processes are. */
#ifndef MEASURE_LAUNCHER_SLICES_H
#define MEASURE_LAUNCHER_SLICES_H

#include "measure/launcher/job.h"

/* Receives the jobs that follow this one, runs them all, and answers each. False once benchbook is
 * gone. */
bool slices_serve(const Job *first);

#endif
