#include "measure/checkup.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/random.h"
#include "measure/launcher.h"
#include "measure/machine.h"
#include "stats/summary.h"

#include <string.h>
#include <time.h>

enum {
    CLOCK_BATCHES = 21,
    CLOCK_READS = 500, /* in a batch */
    FLOOR_EXECUTIONS = 51,
    NOISE_ROUNDS = 80,
};

/* A few milliseconds of arithmetic that every system can run. */
static const char NOISE_SCRIPT[] = "i=0; while [ $i -lt 2000 ]; do i=$((i + 1)); done";

static int64_t read_clock(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static ClockFacts measure_clock(Arena *arena, const char *name, clockid_t clock) {
    ClockFacts facts = {name, NAN, NAN, NAN};
    struct timespec stated;
    if (clock_getres(clock, &stated) < 0) {
        return facts;
    }
    facts.stated_ns = (double)stated.tv_sec * 1e9 + (double)stated.tv_nsec;
    NumberList latencies = {0};
    int64_t step = INT64_MAX;
    int64_t last = read_clock(clock);
    /* A coarse clock is read until it has moved. */
    while (latencies.count < CLOCK_BATCHES || step == INT64_MAX) {
        double started = clock_now_ns();
        for (int i = 0; i < CLOCK_READS; i++) {
            int64_t now = read_clock(clock);
            step = now > last && now - last < step ? now - last : step;
            last = now;
        }
        LIST_ADD(arena, &latencies, (clock_now_ns() - started) / CLOCK_READS);
    }
    facts.latency_ns = stats_sort_for_median(&latencies);
    facts.resolution_ns = (double)step;
    return facts;
}

static const char *find_virtualisation(Arena *arena) {
    const char *cpus = file_read_text(arena, "/proc/cpuinfo");
    bool machine = (cpus && strstr(cpus, " hypervisor")) || file_exists("/sys/hypervisor/type");
    bool container = file_exists("/.dockerenv") || file_exists("/run/.containerenv") ||
                     file_exists("/run/systemd/container");
    if (machine) {
        return container ? "container in a virtual machine" : "virtual machine";
    }
    return container ? "container" : cpus ? "none" : NULL;
}

static const char *find_turbo(Arena *arena) {
    const char *no_turbo = file_read_text(arena, "/sys/devices/system/cpu/intel_pstate/no_turbo");
    const char *boost = file_read_text(arena, "/sys/devices/system/cpu/cpufreq/boost");
    if (!no_turbo && !boost) {
        return NULL;
    }
    return text_equal(no_turbo, "0") || text_equal(boost, "1") ? "on" : "off";
}

static int execute(Launcher *launcher, const Launch *launch, Reading *reading, Error *error) {
    Execution execution;
    TRY(launcher_run(launcher, launch, &execution, error));
    if (execution.interrupted || execution.reading.sample.failed) {
        return FAIL(error, ERROR_SYSTEM, "%s did not run to its end", launch->program);
    }
    *reading = execution.reading;
    return 0;
}

static int measure_floor(Arena *arena, Launcher *launcher, Checkup *checkup, Error *error) {
    Launch launch = launcher_idle_launch(arena);
    checkup->floor_ns = launcher_floor_ns(launcher, FLOOR_EXECUTIONS);
    checkup->floor_rss_bytes = NAN;
    if (launch.program) {
        Reading reading;
        TRY(execute(launcher, &launch, &reading, error));
        checkup->floor_rss_bytes = reading.metrics[METRIC_MAX_RSS];
        checkup->has_counters = !isnan(reading.metrics[METRIC_INSTRUCTIONS]);
    }
    return 0;
}

static int measure_noise(Arena *arena, Launcher *launcher, Checkup *checkup, Error *error) {
    const char *arguments[] = {"sh", "-c", NOISE_SCRIPT};
    Launch launch = {.program = "/bin/sh",
                     .arguments = {.items = arguments, .count = COUNT_OF(arguments)},
                     .folder = "/"};
    Random random = {random_entropy()};
    size_t order[] = {0, 1};
    for (int round = 0; round < NOISE_ROUNDS; round++) {
        random_shuffle(&random, order, COUNT_OF(order));
        for (size_t i = 0; i < COUNT_OF(order); i++) {
            Reading reading;
            TRY(execute(launcher, &launch, &reading, error));
            LIST_ADD(arena, &checkup->noise[order[i]], reading.metrics[METRIC_WALL]);
        }
    }
    return 0;
}

int checkup_machine(Arena *arena, Checkup *checkup, Error *error) {
    checkup->machine = machine_describe(arena);
    checkup->virtualisation = find_virtualisation(arena);
    checkup->turbo = find_turbo(arena);
    checkup->clock_source =
        file_read_text(arena, "/sys/devices/system/clocksource/clocksource0/current_clocksource");
    checkup->clocks[0] = measure_clock(arena, "monotonic", CLOCK_MONOTONIC);
    checkup->clocks[1] = measure_clock(arena, "CPU time", CLOCK_PROCESS_CPUTIME_ID);

    CLEANUP(launcher_stop) Launcher *launcher = NULL;
    TRY(launcher_start(&launcher, error));
    TRY(measure_floor(arena, launcher, checkup, error));
    return measure_noise(arena, launcher, checkup, error);
}
