/* The compilers and interpreters behind a run, each asked for its version. */
#ifndef WORKSPACE_TOOLCHAIN_H
#define WORKSPACE_TOOLCHAIN_H

#include "workspace/placement.h"

/* By its name. */
bool toolchain_knows(const char *program);
/* Fills the run's toolchain from the programs that were seen to run, and from its executable. */
void toolchain_describe(Arena *arena, const Placement *placement, const StringList *programs,
                        Run *run);

#endif
