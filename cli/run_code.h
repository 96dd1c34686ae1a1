/* The work tree as a state of the code: without inputs, and without what builds and measured
 * commands wrote there. */
#ifndef CLI_RUN_CODE_H
#define CLI_RUN_CODE_H

#include "cli/context.h"
#include "model/run.h"

/* Under the definition's rules; it may be NULL. Outside git, `code` is all unknown. The snapshot
 * has no ref yet. `untracked` may be NULL. */
int run_code_capture(Context *context, const Definition *definition, Code *code,
                     StringList *untracked, Error *error);

#endif
