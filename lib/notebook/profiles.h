/* The profiles that belong to a run. */
#ifndef NOTEBOOK_PROFILES_H
#define NOTEBOOK_PROFILES_H

#include "model/profile.h"
#include "model/run.h"
#include "notebook/project.h"

/* A state of the code, and its profiles. */
typedef struct {
    const char *name; /* for people */
    const char *benchmark;
    const Run *run; /* that measured it, and keeps them; or NULL */
    Code code;
    const Definition *definition; /* NULL: that of the other side */
    bool is_work_tree;            /* and so has all of today's cases */
    bool is_fresh;                /* its profiles were taken just now */
    ProfileList profiles;
    size_t attached; /* how many of them were stored just now */
} ProfiledSide;

/* The latest of each case, of one profile_kind or, for NULL, of each; in the order stored. What a
 * run lacks it borrows from the latest run of the same code, definition and inputs, or from the run
 * that it repeats. */
int profiles_of_kind(Project *project, const Run *run, const char *kind, ProfileList *profiles,
                     Error *error);
/* Those of the kind PROFILE_HOT_SPOTS; with none, cachegrind's, whose shares are callgrind's. */
int profiles_for_run(Project *project, const Run *run, ProfileList *profiles, Error *error);
/* Each of the later run's, with the earlier run's that was taken in turns with it, else the latest
 * that was built alike, else the latest. */
int profiles_pair_runs(Project *project, const Run *before, const Run *after, const char *kind,
                       ProfilePairs *pairs, Error *error);
/* A profile of nothing is not kept, as it would hide an earlier one; nor is one of a case that the
 * run lacks. */
int profiles_attach(Project *project, const Run *run, const ProfileList *profiles, size_t *attached,
                    Error *error);

#endif
