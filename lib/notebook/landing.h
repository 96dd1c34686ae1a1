/* The commit that an experiment's change landed in. It is observed in git whenever it is asked for,
 * so it needs no hook and follows a rebase. */
#ifndef NOTEBOOK_LANDING_H
#define NOTEBOOK_LANDING_H

#include "model/experiment.h"
#include "notebook/project.h"

/* `*commit` is a full id in the project's arena, of HEAD's history if the change is there, else of
 * another branch's; or one that another clone saw and this one lacks. It is NULL for a change that
 * is not committed, was edited before it was, or is not to the code. Fails only when the notebook
 * does. A closed experiment remembers what was found. */
int landing_find(Project *project, const Experiment *experiment, const char **commit, Error *error);

#endif
