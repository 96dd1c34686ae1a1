/* What the user asks to have measured. A zeroed Request repeats the benchmark last used. */
#ifndef SESSION_REQUEST_H
#define SESSION_REQUEST_H

#include "model/shard.h"
#include "notebook/amending.h"

/* These are never remembered. */
typedef struct {
    size_t count;     /* of samples; 0 when not fixed */
    double budget_ns; /* 0 for the usual one */
    double precision; /* a fraction; 0 when none is asked for */
    bool has_seed;
    uint64_t seed;
    const char *label;
    StringList cases; /* globs; with none, every case is measured */
    Shard shard;      /* stored with the session; whoever makes the session picks its work */
    const CaseOwners *owners; /* where shards share the cases of a harness; else NULL */
    double alpha_share;       /* of a split benchmark's chance of a false verdict; 0 for all */
} Sampling;

typedef struct {
    const char *benchmark; /* NULL: the project's; else by the rules for a command without a NAME */
    Amendment amendment;
    Sampling sampling;
    const char *at;      /* a REF to measure in place of the work tree */
    const char *against; /* a REF to measure beside it */
    StringList matrix;   /* each NAME=VALUES of --matrix */
    bool no_control;     /* not even under a hypothesis */
    bool rebuild;        /* in copies that are made afresh */
} Request;

#endif
