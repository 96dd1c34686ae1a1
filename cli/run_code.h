/* The work tree as a state of the code: without inputs, and without what builds and measured
 * commands wrote there. */
#ifndef CLI_RUN_CODE_H
#define CLI_RUN_CODE_H

#include "cli/context.h"
#include "model/run.h"

/* Under the definition's rules; it may be NULL. Outside git, `code` is all unknown. The snapshot
 * has no ref yet.  */
int run_code_capture(Context *context, const Definition *definition, Code *code, Error *error);
/* The rules that it follows. */
int run_code_rules(Context *context, const Definition *definition, SnapshotRules *rules,
                   Error *error);
/* The files of the definition's input set; none when it names no set. */
int run_code_input_set(Context *context, const Definition *definition, FileList *files,
                       Error *error);
/* The files in the work tree to which this command's own output goes, from the root. */
StringList run_code_own_output(Context *context);

#endif
