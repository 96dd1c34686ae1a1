/* What the spans of a profile say: how long each region usually takes, and where it stalled. */
#ifndef ANALYSIS_TIMELINE_H
#define ANALYSIS_TIMELINE_H

#include "model/profile.h"

/* A stall takes this many times as long as usual, and this much longer. */
enum {
    STALL_FACTOR = 4,
    STALL_LEAST_NS = 1000 * 1000,
    STALL_FEWEST_SPANS = 5, /* that tell what is usual */
};

/* The spans of one region, on one thread or on all. The figures include the dropped ones. */
typedef struct {
    const char *name;
    LIST(const ProfileSpan *) spans; /* by their start */
    double count;
    double total_ns;
    double waiting;  /* the share of the time off the CPU; NaN where unknown */
    double usual_ns; /* the median, with each dropped span at their mean */
    double longest_ns;
    size_t stalls;
} SpanGroup;

typedef struct {
    int64_t thread;
    int64_t process;
    LIST(SpanGroup) regions; /* as they first start */
} TimelineThread;

typedef struct {
    const ProfileSpan *span;
    double usual_ns;
} Stall;

typedef struct {
    double length_ns;
    double count; /* with the dropped */
    double dropped;
    size_t processes;
    LIST(TimelineThread) threads;
    LIST(SpanGroup) regions; /* the most time first */
    /* The most time lost first. Of one inside another, only the inner where it explains the outer.
     */
    LIST(Stall) stalls;
    double stalled_ns;   /* what they took beyond the usual */
    bool can_see_stalls; /* some region has enough spans */
} Timeline;

Timeline timeline_study(Arena *arena, const Profile *profile);

/* One region before and after; NULL on a side that lacks it. */
typedef struct {
    const SpanGroup *sides[2];
} RegionPair;

typedef LIST(RegionPair) RegionPairs;

/* Those whose time changed most first. */
RegionPairs timeline_pair_regions(Arena *arena, const Timeline *before, const Timeline *after);

/* The share of it spent off the CPU; NaN where unknown. */
double span_waiting(const ProfileSpan *span);
/* "lookup" of "solve;lookup". */
const char *span_own_name(const char *name);

#endif
