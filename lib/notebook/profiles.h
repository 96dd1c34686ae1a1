/* The profiles that belong to a run. */
#ifndef NOTEBOOK_PROFILES_H
#define NOTEBOOK_PROFILES_H

#include "model/profile.h"
#include "model/run.h"
#include "notebook/project.h"

/* A run that has none borrows those of the run that it repeats, or of the latest run of the same
 * code, definition and inputs. Empty when there are none. */
int profiles_for_run(Project *project, const Run *run, ProfileList *profiles, Error *error);
/* A profile of nothing is not kept, as it would hide an earlier one. */
int profiles_attach(Project *project, const Run *run, const ProfileList *profiles, size_t *attached,
                    Error *error);

#endif
