/* Which functions of a profile matter, and how they moved between two. */
#ifndef ANALYSIS_HOT_SPOTS_H
#define ANALYSIS_HOT_SPOTS_H

#include "model/profile.h"
#include "model/run.h"

typedef LIST(const ProfileFunction *) FunctionList;

/* The `most` hottest by self, then a few that matter only for what they call. */
FunctionList hottest_functions(Arena *arena, const Profile *profile, size_t most);
/* The names of those that could give this overall speedup alone. */
StringList functions_reaching(Arena *arena, const Profile *profile, double overall);
/* How few functions make 90% of the whole; NaN when the profile does not cover that much. */
double functions_for_most(const Profile *profile);
/* These two are NaN unless it was sampled. The margin is the widest that a share has, at 95%. */
double function_samples(const Profile *profile, const ProfileFunction *function);
double profile_margin_points(const Profile *profile);

typedef struct {
    const char *name;
    double before; /* self shares */
    double after;
    double before_amount; /* of the case's median time, or of the profile's count */
    double after_amount;
} Move;

typedef LIST(Move) MoveList;

/* Of two profiles of one case. The amounts are NaN where their metrics differ. */
MoveList largest_moves(Arena *arena, const Run *before_run, const Profile *before,
                       const Run *after_run, const Profile *after);

#endif
