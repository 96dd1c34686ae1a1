/* The work tree as a state of the code: without inputs, and without what builds and measured
 * commands wrote there. */
#ifndef NOTEBOOK_WORK_TREE_H
#define NOTEBOOK_WORK_TREE_H

#include "notebook/project.h"

/* Under the definition's rules; it may be NULL. Outside git, `code` is all unknown. The snapshot
 * has no ref yet.  */
int work_tree_capture(Project *project, const Definition *definition, Code *code, Error *error);
/* The same, as it was when this command first looked under those rules. */
int work_tree_look(Project *project, const Definition *definition, Code *code, Error *error);
/* The rules that it follows. */
int work_tree_rules(Project *project, const Definition *definition, SnapshotRules *rules,
                    Error *error);
/* The files in the work tree to which this command's own output goes, from the root. */
StringList work_tree_own_output(Project *project);

#endif
