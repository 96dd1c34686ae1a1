/* ltrace cannot start a script, and exits with 0 whatever the command did. So env starts the
 * command, and the plain trace is read, which says how it ended. A shell makes a thousand calls of
 * its own, so those of env, and of the shell that the command may be, are left out. */
#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "import/profile.h"
#include "session/instruments/programs.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    size_t wrappers;    /* programs that the first process runs before the command's own */
    Map wrappers_left;  /* the same, for each process */
    const char *first;  /* process */
    bool wrapper_forks; /* and its child is yet to be seen */
    const char *ending; /* of the first process */
} Sieve;

static int refuse_static(Error *error) {
    error_set(error, ERROR_USAGE, "ltrace cannot see into a program that is linked statically");
    return FAIL_HINT(error, "link it dynamically with --build CMD, or count its calls with --with "
                            "callgrind");
}

static int start(Probe *probe, Error *error) {
    if (probe_is_static(probe)) {
        return refuse_static(error);
    }
    probe_wrap_in_tracer(probe);
    probe_wrap(probe, WORDS("-T", "-C", "-s0", "--", "/usr/bin/env"));
    return 0;
}

static void explain(const Probe *probe, Error *error) {
    (void)probe;
    if (strstr(error->message, "Couldn't find .dynsym")) {
        refuse_static(error);
    }
}

/* A line is "PID TEXT". */
static bool is_kept(Sieve *sieve, const char *line) {
    SCOPED_BUFFER(process);
    buffer_add(&process, line, strcspn(line, " "));
    const char *text = line + process.length + strspn(line + process.length, " ");
    size_t left = 0;
    if (!map_find(&sieve->wrappers_left, buffer_text(&process), &left)) {
        left = !sieve->first ? sieve->wrappers : sieve->wrapper_forks;
        sieve->first = sieve->first ? sieve->first : buffer_copy(sieve->arena, &process);
        sieve->wrapper_forks = false;
    }
    if (left > 0 && (text_starts_with(text, "fork(") || text_starts_with(text, "vfork("))) {
        sieve->wrapper_forks = true;
    }
    left -= left > 0 && text_starts_with(text, "--- Called exec()");
    map_put(sieve->arena, &sieve->wrappers_left, buffer_text(&process), left);
    bool is_ending = text_starts_with(text, "+++ ");
    if (is_ending && text_equal(buffer_text(&process), sieve->first)) {
        text += strlen("+++ ");
        sieve->ending =
            text_trim(sieve->arena, text_copy_part(sieve->arena, text, strcspn(text, "+")));
    }
    return left == 0 || is_ending;
}

static int sift(const Probe *probe, Sieve *sieve, const char *path, Error *error) {
    SCOPED_SOURCE(trace);
    TRY(source_open(probe_trace_path(probe), &trace, error));
    SCOPED_STREAM FILE *kept = fopen(path, "we");
    while (kept) {
        char *line;
        TRY(source_read_line(trace, &line, error));
        if (!line) {
            break;
        }
        if (is_kept(sieve, line)) {
            fprintf(kept, "%s\n", line);
        }
    }
    return kept && stream_flush(kept) == 0 ? 0 : FAIL_ERRNO(error, "cannot write %s", path);
}

static int check_ending(const Probe *probe, const char *ending, Error *error) {
    const char *status = ending ? text_after(ending, "exited (status ") : NULL;
    uint8_t code = status ? (uint8_t)strtol(status, NULL, 10) : 0;
    if (status && (code == 0 || probe->side->plan.ignored_exits[code])) {
        return 0;
    }
    error_set(error, ERROR_COMMAND, "the execution failed under ltrace: %s",
              ending ? ending : "it has no end");
    return FAIL_HINT(error, "see whether it works alone; if so, use --with callgrind");
}

/* Through the second PLT that -fcf-protection adds, ltrace sees only the call that binds a name. */
static int check_counts(const Probe *probe, const Profile *profile, Error *error) {
    if (profile->total > (double)profile->functions.count ||
        !probe_has_section(probe, ".plt.sec")) {
        return 0;
    }
    error_set(error, ERROR_USAGE,
              "ltrace sees only the first call of each function in a program "
              "that was built with -fcf-protection");
    return FAIL_HINT(error, "give a build for this profile only, such as --build 'make "
                            "CFLAGS=\"-O2 -fcf-protection=none\"'");
}

static int read_trace(Probe *probe, Profile **profile, Error *error) {
    Arena *arena = probe->arena;
    const char *program =
        placement_turn(arena, &probe->side->placement, probe->item).command.arguments.items[0];
    Sieve sieve = {arena, .wrappers = 1 + probe_is_shell(probe, program)};
    const char *path = path_join(arena, probe->folder, "calls");
    TRY(sift(probe, &sieve, path, error));
    TRY(check_ending(probe, sieve.ending, error));
    SCOPED_SOURCE(calls);
    TRY(source_open(path, &calls, error));
    TRY(profile_read_output(arena, "ltrace", calls, profile, &probe->warnings, error));
    return check_counts(probe, *profile, error);
}

const Instrument ltrace_instrument = {
    "ltrace",       "ltrace",           "ltrace",          .try_out = probe_try_tracing,
    .start = start, .read = read_trace, .explain = explain};
