#include "base/file.h"
#include "base/path.h"
#include "import/profile.h"
#include "session/instruments/programs.h"

#include <string.h>

/* Whether the caches are simulated unless asked for differs between versions. */
static int start(Probe *probe, Error *error) {
    (void)error;
    probe_wrap_in_valgrind(probe, "cachegrind");
    probe_wrap(probe, WORDS("--quiet", "--cache-sim=yes", "--branch-sim=yes",
                            "--child-silent-after-fork=yes",
                            probe_valgrind_output(probe, "--log-file", "log"),
                            probe_valgrind_output(probe, "--cachegrind-out-file", "counts"), "--"));
    return 0;
}

/* Only a process that has started a program of its own opens a log. */
static void warn_of_forks(Probe *probe, const StringList *paths) {
    size_t forked = 0;
    EACH (path, paths) {
        const char *id = strchr(path_name(*path), '.');
        forked += !file_exists(text_printf(probe->arena, "%s/log%s", probe->folder, id));
    }
    if (forked > 0) {
        warnings_add(probe->arena, &probe->warnings, "profile-incomplete",
                     "cachegrind: the work before a fork counts again in each child that starts no "
                     "program (%zu); --with callgrind counts it once",
                     forked);
    }
}

static int read_files(Probe *probe, Profile **profile, Error *error) {
    StringList paths = {0};
    TRY(probe_list(probe, "counts.", &paths, error));
    if (paths.count == 0) {
        error_set(error, ERROR_SYSTEM, "cachegrind wrote no profile");
        return FAIL_HINT(error, "see whether `valgrind --tool=cachegrind` can run the command");
    }
    warn_of_forks(probe, &paths);
    return profile_read_cachegrind_files(probe->arena, &paths, profile, &probe->warnings, error);
}

const Instrument cachegrind_instrument = {"cachegrind",       "valgrind",
                                          "valgrind",         .start = start,
                                          .read = read_files, .explain = probe_quote_valgrind};
