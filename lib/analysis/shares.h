/* The functions and regions of a run, each with its mean share over the cases. */
#ifndef ANALYSIS_SHARES_H
#define ANALYSIS_SHARES_H

#include "model/experiment.h"
#include "model/profile.h"
#include "model/run.h"

typedef struct {
    const char *name;
    bool is_region;
    bool is_wrapper; /* in every profile that has it */
    double share;
} Share;

typedef struct {
    Arena *arena;
    const Run *run;
    ProfileList profiles;    /* of the chosen cases */
    StringList region_cases; /* the chosen cases that have successful samples */
    LIST(Share) all;         /* the largest first */
} Shares;

/* A NULL `case_name` chooses every case. */
Shares shares_collect(Arena *arena, const Run *run, const ProfileList *profiles,
                      const char *case_name);
/* Where a share came from, in words. */
const char *shares_source(const Shares *shares, const Share *share);
/* As named_parts_resolve and named_parts_reaching. */
int shares_resolve(const Shares *shares, PartList *parts, WarningList *warnings, Error *error);
PartList shares_reaching(const Shares *shares, double overall);

/* Why a profiler's shares of this case are not shares of its wall time; NULL when they are. */
const char *shares_caveat(Arena *arena, const Case *item);

#endif
