/* The functions and regions of a run, each with its share of each case. */
#ifndef ANALYSIS_SHARES_H
#define ANALYSIS_SHARES_H

#include "analysis/scope.h"
#include "model/experiment.h"
#include "model/profile.h"
#include "model/run.h"

typedef struct CaseShare CaseShare;

typedef struct {
    const char *name;
    bool is_region;
    bool is_wrapper;  /* in every profile that has it */
    double share;     /* the mean, which ranks it but is no input to Amdahl's law */
    CaseShare *cases; /* in which it was seen */
    size_t part;      /* which of the parts took it, counting from 1 */
} Share;

typedef LIST(Share *) ShareList;

typedef struct {
    Arena *arena;
    const Run *run;
    StringList cases;        /* the chosen ones */
    const Profile **by_case; /* the profile of each, or NULL */
    ProfileList profiles;    /* the same, without the gaps */
    LIST(Share) all;         /* the largest first */
    bool may_overlap;        /* parts took several functions, and who calls whom is unknown */
} Shares;

/* A NULL `case_name` chooses every case that has a result. */
Shares shares_collect(Arena *arena, const Run *run, const ProfileList *profiles,
                      const char *case_name);
/* The sum of these in each case. NaN for functions in a case that has no profile. */
double *shares_by_case(Arena *arena, const Shares *shares, const ShareList *taken);
/* Gives the part those as its shares and its fraction. Returns the largest, which can exceed 1. */
double shares_fill_part(const Shares *shares, const ShareList *taken, Part *part);
/* Those that could give the scope this speedup alone, each with the `speedup` that it would need,
 * the least first. Mere wrappers, such as main, are left out. */
PartList shares_reaching(Shares *shares, const Scope *scope, double overall);
ShareList shares_of_part(const Shares *shares, size_t index);
/* How many of the profiles' samples a function's share rests on; NaN unless they were sampled. */
double shares_samples(const Shares *shares, const Share *share);

/* CPU time over wall time, in a typical execution. A profiler's shares are of the former. */
double case_busy_cores(const Case *item);

#endif
