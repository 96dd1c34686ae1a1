/* A command as the launcher is to start it, and how that went. */
#ifndef MEASURE_LAUNCH_H
#define MEASURE_LAUNCH_H

#include "measure/counters.h"
#include "measure/view.h"
#include "model/run.h"

typedef struct {
    void (*take)(void *context, const char *bytes, size_t length);
    void *context;
    void (*restart)(void *context); /* forgets what it has taken; may be NULL */
    bool is_timed;                  /* the execution is a sample all the same */
} OutputSink;

/* Called a few times a second while a command runs. */
typedef struct {
    void (*tick)(void *context);
    void *context;
} Ticker;

/* All but the first three members may be left zeroed. */
typedef struct {
    const char *program; /* a path: PATH is not searched */
    StringList arguments;
    const char *folder;
    const View *view;        /* in which the paths are meant; NULL is ours */
    StringList environment;  /* the whole of it */
    const char *stdin_path;  /* NULL: empty */
    const char *stdout_path; /* NULL: a pipe that we keep empty */
    double timeout_ns;
    IdList cpus;
    const Counters *counters;
    size_t round; /* for $BENCHBOOK_ROUND */
    bool has_round;
    bool has_nice;
    int nice;
    /* A build or hook: what it leaves running stays until the launcher stops, and its standard
     * output counts among its last words. */
    bool is_hook;
    bool is_server;      /* a hook that goes on in the background, and is traced only for a while */
    bool despite_signal; /* runs even though we were already asked to end */
    bool show_output;    /* on our standard error */
    OutputSink output;   /* gets the standard output, wherever it would go */
    Ticker ticker;
} Launch;

typedef struct {
    Reading reading;  /* `failed` unless it exited with 0 in time; `round` is left to the caller */
    bool interrupted; /* we were asked to end, so there is no sample */
    bool suspended;   /* it stood still for a while, so the sample is not a time */
    bool wanted_terminal; /* and was ended for it */
    bool left_running;
    bool waited;          /* in a sliced round, it was seen to */
    bool stalled;         /* and beyond the patience */
    double server_cpu_ns; /* these two of its turn's server meanwhile, if it has one */
    double server_rss_bytes;
} Execution;

/* How the commands of a sliced round take turns. */
typedef struct {
    size_t sides;
    double turn_ns;
    double patience_ns; /* how long, in all, one that waits may keep the turn */
    int cpu;            /* that they all run on; -1 leaves each its own */
} Slices;

#endif
