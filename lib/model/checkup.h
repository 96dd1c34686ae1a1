/* What `doctor` finds. Unknown text is NULL and an unknown number is NaN. */
#ifndef MODEL_CHECKUP_H
#define MODEL_CHECKUP_H

#include "base/error.h"
#include "model/provenance.h"

typedef struct {
    const char *name;
    double stated_ns;     /* the resolution that the system claims */
    double resolution_ns; /* the smallest step that was seen */
    double latency_ns;    /* of one reading */
} ClockFacts;

typedef struct {
    const char *name;
    const char *program;
    const char *problem; /* NULL when it works */
    const char *remedy;
} ProfilerFacts;

/* Something that sides are better with. */
typedef struct {
    const char *problem; /* NULL when it works */
    const char *remedy;
} Facility;

typedef struct {
    Machine machine;
    const char *virtualisation; /* "virtual machine", "container", both, or "none" */
    const char *clock_source;
    const char *turbo;    /* "on" or "off" */
    ClockFacts clocks[2]; /* the one that times commands, then CPU time */
    double floor_ns;      /* of a program that does nothing */
    double floor_rss_bytes;
    NumberList noise[2];           /* one command's times as both sides of a comparison, by round */
    LIST(ProfilerFacts) profilers; /* the first two are those that `profile` takes unasked */
    Facility namespaces;
    Facility tracing;
    bool has_counters;

    bool notebook_exists;
    const char *notebook_path;
    StringList notebook_problems;
    int64_t live_run; /* that another process is measuring now */
} Checkup;

#endif
