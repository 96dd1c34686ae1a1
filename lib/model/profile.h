/* Where the time of one case went, according to a profiler. */
#ifndef MODEL_PROFILE_H
#define MODEL_PROFILE_H

#include "base/list.h"

typedef struct {
    const char *name;
    double self;      /* shares of the whole, from 0 to 1 */
    double inclusive; /* NaN where the source has no call graph */
    double calls;     /* NaN where unknown */
} ProfileFunction;

/* One function was seen calling another; both are indexes into the profile's functions. */
typedef struct {
    size_t caller;
    size_t callee;
} ProfileCall;

typedef struct {
    int64_t id;
    const char *uid;
    int64_t run_id;
    const char *case_name;
    const char *format; /* "callgrind", "perf-script", ... */
    const char *metric; /* what the shares are of: "time", "instructions", ... */
    double total;       /* in the source's own unit; NaN where unknown */
    double samples;     /* NaN unless sampled */
    const char *taken_at;
    LIST(ProfileFunction) functions; /* hottest first */
    LIST(ProfileCall) calls;
} Profile;

typedef LIST(Profile *) ProfileList;

#endif
