/* The profiles that belong to a run. */
#ifndef NOTEBOOK_PROFILES_H
#define NOTEBOOK_PROFILES_H

#include "model/profile.h"
#include "model/run.h"
#include "notebook/project.h"

/* The latest of each case, of one profile_kind or, for NULL, of each; in the order stored. What a
 * run lacks it borrows from the latest run of the same code, definition and inputs, or from the run
 * that it repeats. */
int profiles_of_kind(Project *project, const Run *run, const char *kind, ProfileList *profiles,
                     Error *error);
/* Those of the kind PROFILE_HOT_SPOTS. */
int profiles_for_run(Project *project, const Run *run, ProfileList *profiles, Error *error);
/* A profile of nothing is not kept, as it would hide an earlier one. */
int profiles_attach(Project *project, const Run *run, const ProfileList *profiles, size_t *attached,
                    Error *error);

#endif
