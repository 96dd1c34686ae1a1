#include "base/process.h"
#include "import/profile.h"
#include "measure/valgrind.h"
#include "session/instruments/instrument.h"

#include <inttypes.h>

static int start(Probe *probe, Error *error) {
    TRY(valgrind_wrapper(probe->arena, probe->program, "callgrind", probe->folder, &probe->wrapper,
                         error));
    probe_wrap(probe, WORDS("--dump-instr=yes", "--compress-pos=no", "--"));
    return 0;
}

/* addr2line repeats each address, then gives a function and its place on two lines for each that is
 * inlined there, and last for the one that holds them. */
static void find_inlined(void *context, Arena *arena, const char *object, const IdList *addresses,
                         StringList *names) {
    SCOPED_BUFFER(question);
    SCOPED_BUFFER(answer);
    /* What the system's libraries inline is no part that the user could change. */
    if (text_starts_with(object, "/usr/lib") || text_starts_with(object, "/lib")) {
        return;
    }
    EACH (address, addresses) {
        buffer_printf(&question, "%" PRIx64 "\n", (uint64_t)*address);
    }
    const char *const *argv = WORDS("addr2line", "-aifC", "-e", probe_locate(context, object));
    int status = 0;
    if (process_run(&(Process){argv, .input = &question, .output = &answer}, &status,
                    IGNORED_ERROR) < 0 ||
        status != 0) {
        return;
    }
    StringList lines = text_split(arena, buffer_text(&answer), '\n');
    for (size_t at = 0, i = 0; i < addresses->count && at + 2 < lines.count; i++) {
        for (at++; at + 3 < lines.count && !text_starts_with(lines.items[at + 2], "0x"); at += 2) {
            if (!text_equal(lines.items[at], "??")) {
                LIST_ADD(arena, &names[i], lines.items[at]);
            }
        }
        at += 2;
    }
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
    return profile_read_callgrind_files(probe->arena, &paths, &(InlineFinder){find_inlined, probe},
                                        profile, &probe->warnings, error);
}

const Instrument callgrind_instrument = {"callgrind", "valgrind", "valgrind", .start = start,
                                         .read = read_files};
