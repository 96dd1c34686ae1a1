/* A command that this user did not write is never run unseen. Definitions that the user typed, or
 * agreed to, are sealed in the notebook with a key that stays in the user's state folder. So those
 * from an import, or in another person's notebook, have no seal that fits. */
#ifndef NOTEBOOK_CONSENT_H
#define NOTEBOOK_CONSENT_H

#include "notebook/project.h"

/* Passes a sealed definition. For any other, the user is asked. */
int consent_require(Project *project, const Definition *definition, Error *error);
int consent_record(Project *project, const Definition *definition, Error *error);

#endif
