/* What moved between two profiles of one case and kind, in the profiler's own unit. */
#ifndef ANALYSIS_PROFILE_CHANGE_H
#define ANALYSIS_PROFILE_CHANGE_H

#include "model/profile.h"

typedef enum {
    EVIDENCE_COUNTED,  /* so every difference is one */
    EVIDENCE_IN_TURNS, /* sampled, in several executions of each side: noise is known */
    EVIDENCE_APART,    /* sampled, and nothing tells a change from noise */
    EVIDENCE_UNLIKE,   /* they are of different things, so there are no amounts */
} ProfileEvidence;

typedef enum {
    SHIFT_UNCLEAR,
    SHIFT_NONE,
    SHIFT_LESS,
    SHIFT_MORE,
} Shift;

extern const char *const shift_names[4];

typedef struct {
    double before;
    double after;
    double margin; /* of the change; 0 for counts, and NaN where it is not known */
    Shift shift;
} AmountChange;

typedef struct {
    const ProfileFunction *sides[2]; /* one of no cost stands in where a side lacks it */
    AmountChange self;               /* of calls, where the profile has no costs */
    double weight; /* its largest clear change, as a share of that figure's total */
} FunctionChange;

typedef struct {
    const char *name;
    AmountChange amount;
} TotalChange;

typedef enum {
    FINDING_NEW,
    FINDING_GROWN, /* the old code has it too, but less often or with fewer bytes */
    FINDING_MOVED, /* the old code has as much of its kind, but in other functions */
} Novelty;

extern const char *const novelty_names[3];

typedef struct {
    const ProfileFinding *finding;
    Novelty novelty;
} NewFinding;

typedef struct {
    const Profile *sides[2];
    ProfileEvidence evidence;
    AmountChange total;
    LIST(FunctionChange)
    functions; /* in the order of the later profile, then those that are gone */
    LIST(TotalChange) totals;
    LIST(NewFinding) new_findings; /* those that have moved come last */
} ProfileChange;

typedef LIST(const FunctionChange *) FunctionChangeList;

/* Of the whole: a function that changed less is not among the largest. */
#define LEAST_CHANGE_SHOWN 0.0005

/* Whether a change between them can be told from noise. */
bool profiles_can_tell(const Profile *before, const Profile *after);
/* The margins of all the functions and the total hold together, at 95%. */
ProfileChange profile_change(Arena *arena, const Profile *before, const Profile *after);
/* The largest clear changes; then, of sampled profiles, the largest of the other functions. */
FunctionChangeList profile_change_largest(Arena *arena, const ProfileChange *change, size_t most);
/* Of a figure that is counted; a function that lacks it has 0. */
AmountChange function_figure_change(const FunctionChange *change, const char *name);

#endif
