/* What benchbook and its launcher say to each other over a socket, which is the launcher's standard
 * input. Each request gets one reply. Both programs are built together, so structs go as they are.
 */
#ifndef MEASURE_LAUNCHER_PROTOCOL_H
#define MEASURE_LAUNCHER_PROTOCOL_H

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>

enum {
    COUNTER_COUNT = 2,
    MOST_CORE_KINDS = 3,
};

/* The descriptors that travel with a request. Those that it does not need are placeholders. */
enum {
    FD_OUTPUT,
    FD_ERRORS,
    FD_USER_NAMESPACE,
    FD_MOUNT_NAMESPACE,
    REQUEST_FD_COUNT,
};

/* Followed by `text_size` bytes of NUL-terminated strings: the program, the folder, the file for
 * standard input, that for standard output or "", the arguments, the environment. */
typedef struct {
    uint32_t text_size;
    uint32_t argument_count;
    uint32_t variable_count;
    int64_t timeout_ns;  /* 0 for none */
    bool keep_leftovers; /* processes that outlive the child stay until the launcher ends */
    bool enters_users;
    bool enters_mounts;
    bool has_cpus;
    cpu_set_t cpus;
    bool has_nice;
    int nice;
    bool has_counters;
    uint32_t counter_type; /* as for perf_event_open */
    uint32_t core_kinds;
    uint64_t counter_configs[MOST_CORE_KINDS][COUNTER_COUNT];
    /* With a turn's length, `sides` requests come at once, and their commands take turns. */
    int64_t turn_ns;
    int64_t patience_ns; /* how long, in all, a command that waits may keep the turn */
    uint32_t sides;
} LaunchRequest;

typedef enum {
    STEP_NONE,
    STEP_FORK,
    STEP_NAMESPACE,
    STEP_FOLDER,
    STEP_STDIN,
    STEP_STDOUT,
    STEP_CPUS,
    STEP_NICE,
    STEP_EXECUTE,
} LaunchStep;

typedef struct {
    LaunchStep failed_step;
    int cause;  /* the errno of that step */
    int status; /* as from wait4 */
    int64_t wall_ns;
    struct rusage usage;
    int64_t counters[COUNTER_COUNT]; /* -1 where the kernel gave none */
    bool timed_out;
    bool interrupted;     /* the launcher was told to end it */
    bool suspended;       /* it stood still for a while, so wall_ns is not its time */
    bool wanted_terminal; /* and was ended for it */
    bool left_running;
    bool waited;  /* it was seen to, at the end of a turn */
    bool stalled; /* it waited beyond the patience */
} LaunchReply;

#endif
