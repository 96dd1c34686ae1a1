#include "measure/launcher/counting.h"

#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* Counts on the next child from its exec onwards. User code only, which needs no privilege. */
static int open_counter(const LaunchRequest *request, uint64_t config) {
    struct perf_event_attr event = {
        .size = sizeof event,
        .type = request->counter_type,
        .config = config,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = 1,
        .inherit = 1,
        .enable_on_exec = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    return (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

/* A filter on system calls may kill whoever asks for a counter, so a child asks first. */
static bool may_ask_for_counters(const LaunchRequest *request) {
    static int status = -1;
    pid_t child = status < 0 ? fork() : -1;
    if (child == 0) {
        prctl(PR_SET_DUMPABLE, 0);
        open_counter(request, request->counter_configs[0][0]);
        _exit(EXIT_SUCCESS);
    }
    if (child > 0) {
        waitpid(child, &status, 0);
    }
    return status == 0;
}

static CounterSet open_counters(const LaunchRequest *request, int index) {
    CounterSet set = {0};
    for (; set.count < request->core_kinds; set.count++) {
        set.fds[set.count] = open_counter(request, request->counter_configs[set.count][index]);
        if (set.fds[set.count] < 0) {
            while (set.count > 0) {
                close(set.fds[--set.count]);
            }
            break;
        }
    }
    return set;
}

/* Each runs only while the command is on its kind of core. If together they ran for less than the
 * whole time, they had to share the hardware, and give no figure. */
static int64_t close_counters(const CounterSet *set) {
    struct {
        uint64_t count, enabled, running;
    } total = {0}, reading = {0};
    bool whole = true;
    for (uint32_t i = 0; i < set->count; i++) {
        whole &= read(set->fds[i], &reading, sizeof reading) == sizeof reading;
        close(set->fds[i]);
        total.count += reading.count;
        total.running += reading.running;
        total.enabled = reading.enabled > total.enabled ? reading.enabled : total.enabled;
    }
    uint64_t lost_in_moving = set->count > 1 ? total.enabled / 1000 : 0;
    whole &= total.running > 0 && total.running + lost_in_moving >= total.enabled;
    return whole ? (int64_t)total.count : -1;
}

void counting_start(const LaunchRequest *request, CounterSet counters[COUNTER_COUNT]) {
    static bool counters_missing;
    counters_missing |= request->has_counters && !may_ask_for_counters(request);
    for (int i = 0; i < COUNTER_COUNT; i++) {
        counters[i] = request->has_counters && !counters_missing ? open_counters(request, i)
                                                                 : (CounterSet){0};
    }
    counters_missing |= request->has_counters && counters[0].count == 0 && counters[1].count == 0;
}

void counting_end(const CounterSet counters[COUNTER_COUNT], LaunchReply *reply) {
    for (int i = 0; i < COUNTER_COUNT; i++) {
        reply->counters[i] = close_counters(&counters[i]);
    }
}
