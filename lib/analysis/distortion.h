/* Whether the sliced rounds of two paired runs can be trusted, by the plain rounds between them.
 * docs/precision.md has the rule. */
#ifndef ANALYSIS_DISTORTION_H
#define ANALYSIS_DISTORTION_H

#include "model/run.h"

#define SLICING_DISTORTS "slicing-distorts" /* the warning */

typedef enum {
    DISTORTION_NONE,
    DISTORTION_MORE_WORK, /* as when the sides evict each other's caches */
    DISTORTION_LESS_TIME, /* as when a side goes by the clock */
    DISTORTION_DISAGREES,
} DistortionKind;

typedef struct {
    DistortionKind kind;
    const Run *run; /* that it shows in; the later one for a disagreement */
    const char *case_name;
    double factor; /* sliced over plain: of that side's time, or of the speedup */
    bool is_gross; /* beyond what more rounds could explain away */
} Distortion;

/* The first that is found. There is none without sliced rounds. */
Distortion distortion_between(const Run *before, const Run *after);
/* Whether the pair is judged by its sliced rounds. */
bool sliced_rounds_decide(const Run *before, const Run *after);
/* Whether the metric of this name means in a sliced execution what it does in a plain one. */
bool metric_survives_slicing(const char *name);

#endif
