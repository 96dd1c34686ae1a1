#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "import/profile.h"
#include "session/instruments/instrument.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Each sample holds 8 KiB of stack, so the rate is set to give a few thousand of them. */
enum {
    WANTED_SAMPLES = 4000,
    LOWEST_RATE = 10,
    USUAL_RATE = 1000,
    HIGHEST_RATE = 5000,
};

static const char PARANOID_SETTING[] = "/proc/sys/kernel/perf_event_paranoid";

typedef struct {
    const char *name;
    bool user_only; /* we may not look into the kernel */
} PerfEvent;

/* Left to itself, perf falls back either to the software clock or to user code, but not to both. */
static int choose_event(Probe *probe, Error *error) {
    SCOPED_BUFFER(errors);
    static const char *const events[] = {"cycles", "cpu-clock"};
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        const char *const *argv =
            WORDS(probe->program, "stat", "-e", events[i], "/bin/sh", "-c", ":");
        int status;
        buffer_truncate(&errors, 0);
        TRY(process_run(&(Process){.argv = argv, .errors = &errors}, &status, error));
        const char *said = buffer_text(&errors);
        if (status == 0 && !strstr(said, "<not supported>")) {
            PerfEvent *event = NEW(probe->arena, PerfEvent);
            *event = (PerfEvent){events[i], strstr(said, ":u") || strstr(said, "/u")};
            probe->findings = event;
            return 0;
        }
    }
    error_set(error, ERROR_SYSTEM, "perf does not work here: %s",
              first_words(probe->arena, buffer_text(&errors)));
    const char *level = file_read_text(probe->arena, PARANOID_SETTING);
    if (level && strtol(level, NULL, 10) > 2) {
        return FAIL_HINT(error, "allow it with `sudo sysctl kernel.perf_event_paranoid=2`, or use "
                                "--with callgrind");
    }
    return FAIL_HINT(error,
                     "perf needs kernel.perf_event_paranoid at 2 or less, and in a container "
                     "CAP_PERFMON; or use --with callgrind");
}

/* Optimised code has no frame pointers, so callers are found from the unwind tables. */
static int start(Probe *probe, Error *error) {
    (void)error;
    Arena *arena = probe->arena;
    const PerfEvent *event = probe->findings;
    double rate = probe->busy_ns >= 0 ? WANTED_SAMPLES * 1e9 / fmax(probe->busy_ns, 1) : USUAL_RATE;
    /* One less, to stay out of step with timers. */
    rate = fmin(fmax(rate, LOWEST_RATE), HIGHEST_RATE) - 1;
    probe_wrap(probe, WORDS(probe->program, "record", "--quiet", "--no-buildid",
                            "--no-buildid-cache", "--no-bpf-event",
                            text_printf(arena, "--call-graph=%s",
                                        probe->call_graph ? probe->call_graph : "dwarf"),
                            text_printf(arena, "--event=%s", event->name),
                            text_printf(arena, "--freq=%.0f", rate),
                            text_printf(arena, "--output=%s/perf.data", probe->folder)));
    /* perf goes on asking for the kernel's frames, which some kernels refuse. */
    if (event->user_only) {
        probe_wrap(probe, WORDS("--user-callchains"));
    }
    probe_wrap(probe, WORDS("--"));
    return 0;
}

static int read_script(Probe *probe, const char *const *argv, Profile **profile, Error *error) {
    SCOPED_SOURCE(script);
    if (probe_run(probe, argv, &script, error) < 0 && !strstr(error->message, "has no samples")) {
        return FAIL_HINT(error, "try --call-graph fp, or --with callgrind");
    }
    if (!script || text_is_empty(source_peek(script))) {
        *profile = probe_new_profile(probe, "perf-script", "time");
        return 0;
    }
    return profile_read(probe->arena, script, profile, &probe->warnings, error);
}

static int read_recording(Probe *probe, Profile **profile, Error *error) {
    const char *input = text_printf(probe->arena, "--input=%s/perf.data", probe->folder);
    /* perf asks addr2line what is inlined. Only from the unwind tables does it get a caller's
     * address within the call, and not that of the code after it. */
    bool inlines = (!probe->call_graph || text_equal(probe->call_graph, "dwarf")) &&
                   path_find_program(probe->arena, "addr2line", getenv("PATH"), "/");
    TRY(read_script(probe,
                    WORDS(probe->program, "script", inlines ? "--inline" : "--no-inline",
                          "--max-stack=1000", input),
                    profile, error));
    /* Finding the line of every caller as well would take many times as long. */
    if (probe->wants_lines) {
        Profile *leaves;
        TRY(read_script(probe,
                        WORDS(probe->program, "script", "--no-inline", "--hide-call-graph",
                              "--fields=+srcline", "--full-source-path", input),
                        &leaves, error));
        (*profile)->lines = leaves->lines;
    }
    return 0;
}

const Instrument perf_instrument = {
    "perf", "perf", "linux-perf", .try_out = choose_event, .start = start, .read = read_recording};
