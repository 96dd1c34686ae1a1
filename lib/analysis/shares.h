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
    size_t part; /* which of the parts took it, counting from 1 */
} Share;

typedef LIST(Share *) ShareList;

typedef struct {
    Arena *arena;
    const Run *run;
    ProfileList profiles;    /* of the chosen cases */
    StringList region_cases; /* the chosen cases that have successful samples */
    LIST(Share) all;         /* the largest first */
    bool may_overlap;        /* parts took several functions, and who calls whom is unknown */
} Shares;

/* A NULL `case_name` chooses every case. */
Shares shares_collect(Arena *arena, const Run *run, const ProfileList *profiles,
                      const char *case_name);
/* Those that could give this overall speedup alone, each with the `speedup` that it would need.
 * Mere wrappers, such as main, are left out. */
PartList shares_reaching(Shares *shares, double overall);
ShareList shares_of_part(const Shares *shares, size_t index);
/* How many of the profiles' samples a function's share rests on; NaN unless they were sampled. */
double shares_samples(const Shares *shares, const Share *share);

/* CPU time over wall time, in a typical execution. A profiler's shares are of the former. */
double case_busy_cores(const Case *item);

#endif
