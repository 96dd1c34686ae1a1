/* Whether the code changed while the work tree was being measured. A copy needs no such watch.
 * Only what the build or the command was seen to read counts, and not what they or the hooks write.
 * Without a trace, that is the program and the files that the command names. */
#ifndef WORKSPACE_EDITS_H
#define WORKSPACE_EDITS_H

#include "workspace/workspace.h"

/* Once a case has been executed for the first time: notes the state of what it reads. */
void edits_watch(Workspace *workspace, Side *side);
/* Before the last --cleanup: gives the side's run `code-changed` if any of that has changed. */
void edits_check(Workspace *workspace, Side *side);

#endif
