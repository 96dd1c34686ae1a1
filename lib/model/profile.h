/* What one instrument saw of one case: where its time went, or what it did. */
#ifndef MODEL_PROFILE_H
#define MODEL_PROFILE_H

#include "base/list.h"

#include <stdbool.h>

/* An absolute amount, named as in JSON: "leaked_bytes", "d1_misses". Less is better.
 * The name's end gives its unit: "_bytes", "_ns", "_rate" (from 0 to 1), or else a count. */
typedef struct {
    const char *name;
    double value;
} ProfileFigure;

typedef LIST(ProfileFigure) ProfileFigures;

/* Also a system call or a library call. */
typedef struct {
    const char *name;
    double self;            /* shares of the whole, from 0 to 1 */
    double inclusive;       /* NaN where the source has no call graph */
    double calls;           /* NaN where unknown */
    ProfileFigures figures; /* what else the instrument counts of it */
    double self_error;      /* the standard error of `self`, in a mean of several executions */
} ProfileFunction;

typedef LIST(ProfileFunction) ProfileFunctions;

/* One function was seen calling another; both are indexes into the profile's functions. */
typedef struct {
    size_t caller;
    size_t callee;
} ProfileCall;

typedef LIST(ProfileCall) ProfileCalls;

/* A line of source. Each figure is NaN where the instrument does not give it. */
typedef struct {
    const char *file; /* from the top of the repository where it lies in that, else as given */
    int64_t line;     /* from 1 */
    const char *text; /* NULL unless known; never stored, but read from the profiled code */
    double self;      /* its share of the whole, from 0 to 1 */
    double count;     /* how often it ran */
    double reads;     /* of memory */
    double writes;
    const char *branches; /* how often each of its branches was taken, as "90 10"; or NULL */
} ProfileLine;

typedef LIST(ProfileLine) ProfileLines;

/* Stands for the further frames of stacks that were too light to keep one by one. */
#define PROFILE_OTHER_FRAMES "[others]"

typedef struct {
    const char *stack; /* functions from the outermost, with ';' between; a name's own is ':' */
    double self;       /* its share of the whole; those of all stacks add up to 1 */
} ProfileStack;

/* One stay of one thread in a region; or the stretch over which its short ones were dropped. */
typedef struct {
    const char *name; /* "solve;lookup" */
    int64_t thread;   /* from 1 over all processes, in the order of their first spans */
    double start_ns;  /* from the start of the first span */
    double duration_ns;
    int64_t process;   /* from 1, likewise */
    double waited_ns;  /* off the CPU; NaN where unknown */
    int64_t dropped;   /* how many spans it stands for; 0 for a span that was kept */
    double dropped_ns; /* their durations, added up */
} ProfileSpan;

/* A memory error or a leak. Two are the same when their kind and function are. */
typedef struct {
    const char *kind;     /* in words, with no size or address: "invalid read", "leak" */
    const char *function; /* the innermost of the program's own, or NULL */
    const char *file;     /* as in ProfileLine, or NULL */
    int64_t line;         /* 0 where unknown */
    double count;         /* how often it happened; of a leak, the blocks */
    double bytes;         /* leaked; NaN for an error */
} ProfileFinding;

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
    const char *build; /* that was given for this profile only, or NULL */
    const char *pair;  /* random, and shared with the other side's where they were taken in turns */
    int64_t executions;         /* of which it is the mean; 0 for that of one */
    double total_error;         /* then the standard error of `total`, as a share of it */
    ProfileFunctions functions; /* hottest first */
    ProfileCalls calls;
    ProfileLines lines;    /* hottest first: by self, else by count */
    ProfileFigures totals; /* over the whole execution */
    LIST(ProfileStack) stacks;
    LIST(ProfileSpan) spans; /* by their start */
    LIST(ProfileFinding) findings;
} Profile;

typedef LIST(Profile *) ProfileList;

/* Of one case and kind. */
typedef struct {
    Profile *before; /* NULL where only the later side has one */
    Profile *after;
} ProfilePair;

typedef LIST(ProfilePair) ProfilePairs;

#define PROFILE_HOT_SPOTS "hot spots"

/* A case keeps its latest profile of each kind. PROFILE_HOT_SPOTS is the kind whose shares stand
 * for shares of the time; the formats gcov, cachegrind, memcheck, strace, ltrace and timeline are
 * each a kind of their own, as is each of pprof's types that is no time. */
const char *profile_kind(const Profile *profile);
/* Whether the instrument counted, rather than sampled or timed. */
bool profile_is_counted(const Profile *profile);
/* The nanoseconds in one unit of its total; NaN where that is no time. */
double profile_unit_ns(const Profile *profile);
/* Makes the files that lie in the folder `top` relative to it. */
void profile_relocate(Arena *arena, Profile *profile, const char *top);
bool profiles_include(const ProfileList *profiles, const char *kind);
bool profile_is_empty(const Profile *profile);
/* NaN when there is none of that name. */
double figures_get(const ProfileFigures *figures, const char *name);
/* Adds to the figure of that name. The name of a new one is copied. */
void figures_add(Arena *arena, ProfileFigures *figures, const char *name, double amount);

#endif
