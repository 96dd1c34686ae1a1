/* Code that was measured in another clone, made ready to be measured here. Only git objects are
 * added, and no commit is made of a patch before the user has seen it and agreed. */
#ifndef NOTEBOOK_FOREIGN_CODE_H
#define NOTEBOOK_FOREIGN_CODE_H

#include "model/run.h"
#include "notebook/project.h"

typedef struct {
    const Run *run;
    Code *code; /* the run's; it becomes a snapshot that this repository has */
} RunCode;

/* Whether the repository lacks the run's snapshot, and the notebook has a patch for it. */
int foreign_code_is_patch(Project *project, const Run *run, bool *is_patch, Error *error);
/* Shows all that the user has neither written nor agreed to, the runs' commands and their code
 * beyond this repository's branches, and asks once. */
int foreign_code_admit(Project *project, const RunCode *states, size_t count, Error *error);
/* Whether a pull brought the code, and no branch has it. `*run_id` is its first run, or 0. */
int foreign_code_is_pulled(const Project *project, const Code *code, bool *is_pulled,
                           int64_t *run_id, Error *error);
/* Shows such code and asks, likewise. It passes any other. */
int foreign_code_admit_pulled(Project *project, const Code *code, Error *error);

#endif
