#include "import/profile.h"
#include "session/instruments/instrument.h"

/* A forked child inherits the counts so far, unless they are written out before the fork. */
static int start(Probe *probe, Error *error) {
    (void)error;
    probe_wrap_in_valgrind(probe, "callgrind");
    probe_wrap(probe,
               WORDS("--quiet", "--dump-before=fork",
                     probe_valgrind_output(probe, "--callgrind-out-file", "callgrind"), "--"));
    return 0;
}

/* There are one or more files for each process that was not killed. */
static int read_files(Probe *probe, Profile **profile, Error *error) {
    StringList paths = {0};
    TRY(probe_list(probe, "callgrind.", &paths, error));
    if (paths.count == 0) {
        error_set(error, ERROR_SYSTEM, "callgrind wrote no profile");
        return FAIL_HINT(error, "see whether `valgrind --tool=callgrind` can run the command, or "
                                "use --with perf");
    }
    return profile_read_callgrind_files(probe->arena, &paths, profile, &probe->warnings, error);
}

const Instrument callgrind_instrument = {"callgrind", "valgrind", "valgrind", .start = start,
                                         .read = read_files};
