/* The share of a function or a region, by name, for Amdahl's law. Runs must have been loaded
 * with their samples. A NULL `case_name` means every case, each with its own share. */
#ifndef NOTEBOOK_PARTS_H
#define NOTEBOOK_PARTS_H

#include "analysis/shares.h"
#include "notebook/project.h"

bool parts_have_names(const PartList *parts);

/* Gives each part that has a name its full name, shares and source; others are left alone. An
 * unknown or ambiguous name, and parts that overlap or add up to more than the whole, are
 * ERROR_USAGE. So is a name when `run` is NULL. */
int parts_resolve(Project *project, const Run *run, const char *case_name, PartList *parts,
                  Error *error);

/* Resolves its parts, and derives `expect` from them unless that is given. A prediction cannot be
 * changed, so one that would leave out a case of `before` is ERROR_USAGE. */
int parts_predict(Project *project, const Run *before, Experiment *experiment, Error *error);

typedef struct {
    PartList parts;        /* as from shares_reaching */
    bool is_known;         /* the run has a profile or regions */
    StringList unprofiled; /* the cases of the scope that lack one, while others have one */
} Reaching;

int parts_reaching(Project *project, const Run *run, const Scope *scope, double overall,
                   Reaching *reaching, Error *error);
/* The command that gives these cases a profile. */
const char *parts_how_to_profile(Arena *arena, const Run *run, const StringList *cases);

/* What a profile's shares are of: "CPU time", "instructions". */
const char *profile_metric_words(const Profile *profile);
/* Why a profiler's shares of this case are not shares of its wall time; NULL when they are. */
const char *shares_caveat(Arena *arena, const Case *item);

#endif
