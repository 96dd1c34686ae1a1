/* How what `git commit -a` would take differs from the code that a run measured. */
#ifndef NOTEBOOK_UNCOMMITTED_H
#define NOTEBOOK_UNCOMMITTED_H

#include "model/run.h"
#include "notebook/project.h"

typedef struct {
    StringList edited;    /* since the run; untracked files that it did not read are left aside */
    StringList untracked; /* that it read */
} Uncommitted;

/* Both lists stay empty where git has no record of either state. */
int uncommitted_find(Project *project, const Run *run, Uncommitted *found, Error *error);

#endif
