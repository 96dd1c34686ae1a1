/* Executes and times commands through the launcher program (launcher/main.c). A command's standard
 * input is never the terminal, and nothing that it starts outlives its Launcher. */
#ifndef MEASURE_LAUNCHER_H
#define MEASURE_LAUNCHER_H

#include "measure/view.h"
#include "model/run.h"
#include <sys/types.h>

typedef struct Launcher Launcher;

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

/* Two events by perf_event_open's numbers, stored as a sample's cycles and instructions. A hybrid
 * CPU has them once for each kind of core, and they are added up. */
typedef struct {
    uint32_t type;
    uint32_t core_kinds;
    uint64_t configs[3][2];
} Counters;

/* `sources` is the kernel's folder of event sources. */
Counters counters_found_in(const char *sources);
const Counters *hardware_counters(void);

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
    bool has_nice;
    int nice;
    const Counters *counters;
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
    double server_cpu_ns; /* these two of its turn's server meanwhile, if it has one */
    double server_rss_bytes;
} Execution;

int launcher_start(Launcher **launcher, Error *error);
void launcher_stop(Launcher **launcher);
/* Fails only when the command could not be started; how it ended is in `execution`. */
int launcher_run(Launcher *launcher, const Launch *launch, Execution *execution, Error *error);
/* The last lines that the latest command wrote to standard error, or "". */
const char *launcher_last_words(const Launcher *launcher, Arena *arena);
/* Brings those up to date with what the latest hook has left running. */
void launcher_read_hook_log(Launcher *launcher);
pid_t launcher_pid(const Launcher *launcher);
/* A program that does nothing; `program` is NULL without one. */
Launch launcher_idle_launch(Arena *arena);
/* The median time of that program, over `count` executions; NaN without one. */
double launcher_floor_ns(Launcher *launcher, size_t count);

#endif
