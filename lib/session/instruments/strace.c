#include "import/profile.h"
#include "session/instruments/programs.h"

/* With -w a call's time is the time that passed, as in a plain trace, so waiting shows. */
static int start(Probe *probe, Error *error) {
    (void)error;
    probe_wrap_in_tracer(probe);
    probe_wrap(probe, WORDS("-c", "-w", "-qq", "--"));
    return 0;
}

static int read_table(Probe *probe, Profile **profile, Error *error) {
    SCOPED_SOURCE(table);
    TRY(source_open(probe_trace_path(probe), &table, error));
    return profile_read_output(probe->arena, "strace", table, profile, &probe->warnings, error);
}

const Instrument strace_instrument = {
    "strace", "strace", "strace", .try_out = probe_try_tracing, .start = start, .read = read_table};
