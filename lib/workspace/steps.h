/* Whether an incremental build did all that a full one would have.
 *
 * A step is a process of the build, named by the first file of the snapshot that it reads, or else
 * by its program. The steps that depend on a file are those that read it and all that they start:
 * for a header, the compilations that include it; for a makefile, all of them. When a file changes,
 * each of its steps must run again, whatever the makefile believes. */
#ifndef WORKSPACE_STEPS_H
#define WORKSPACE_STEPS_H

#include "workspace/build_record.h"
#include "workspace/trace.h"

/* Notes the steps of a build that succeeded. Gives a file marked KEPT_UNBUILT for which the build
 * left out a step, or NULL. */
const char *steps_learn(BuildRecord *record, const Trace *trace);

#endif
