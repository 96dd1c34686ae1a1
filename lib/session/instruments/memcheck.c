#include "base/file.h"
#include "import/profile.h"
#include "session/instruments/programs.h"

#include <string.h>

static int start(Probe *probe, Error *error) {
    if (probe_is_static(probe)) {
        error_set(error, ERROR_USAGE,
                  "memcheck cannot watch the heap of a program that is linked "
                  "statically, and would find no leak in it");
        return FAIL_HINT(error, "link it dynamically with --build CMD");
    }
    probe_wrap_in_valgrind(probe, "memcheck");
    probe_wrap(probe, WORDS("--leak-check=full", "--show-leak-kinds=definite",
                            "--errors-for-leak-kinds=none", "--show-error-list=yes",
                            "--error-limit=no", "--error-exitcode=0", "--num-callers=24",
                            "--fullpath-after=", "--time-stamp=no",
                            probe_valgrind_output(probe, "--log-file", "log"), "--"));
    return 0;
}

static bool is_of_shell(const Probe *probe, const char *log) {
    const char *command = strstr(log, "== Command: ");
    command = command ? command + strlen("== Command: ") : NULL;
    return command &&
           probe_is_shell(probe, text_copy_part(probe->arena, command, strcspn(command, " \n")));
}

/* What a shell allocates in starting the programs is none of theirs. */
static int join_logs(const Probe *probe, const StringList *paths, bool of_shells, Buffer *logs,
                     Error *error) {
    EACH (path, paths) {
        size_t start = logs->length;
        TRY(file_read(*path, SOURCE_MOST_BYTES, logs, error));
        if (is_of_shell(probe, buffer_text(logs) + start) != of_shells) {
            buffer_truncate(logs, start);
        }
    }
    return 0;
}

static int read_logs(Probe *probe, Profile **profile, Error *error) {
    StringList paths = {0};
    SCOPED_BUFFER(logs);
    TRY(probe_list(probe, "log.", &paths, error));
    TRY(join_logs(probe, &paths, false, &logs, error));
    if (logs.length == 0) {
        TRY(join_logs(probe, &paths, true, &logs, error));
    }
    if (!strstr(buffer_text(&logs), "ERROR SUMMARY:")) {
        error_set(error, ERROR_SYSTEM, "memcheck wrote no summary");
        return FAIL_HINT(error, "the program must not be killed, and neither VALGRIND_OPTS nor a "
                                ".valgrindrc may ask for --quiet or --xml");
    }
    SCOPED_SOURCE(source);
    TRY(source_open_memory("memcheck", logs.data, logs.length, &source, error));
    return profile_read(probe->arena, source, profile, &probe->warnings, error);
}

const Instrument memcheck_instrument = {"memcheck",        "valgrind",
                                        "valgrind",        .start = start,
                                        .read = read_logs, .explain = probe_quote_valgrind};
