#include "measure/profiler.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const profiler_names[2] = {"perf", "callgrind"};

/* Each sample holds 8 KiB of stack, so the rate is set to give a few thousand of them. */
enum {
    WANTED_SAMPLES = 4000,
    LOWEST_RATE = 10,
    USUAL_RATE = 1000,
    HIGHEST_RATE = 5000,
};

static const char PARANOID_SETTING[] = "/proc/sys/kernel/perf_event_paranoid";

/* The first lines of what a helper said, as one. */
static const char *first_words(Arena *arena, const Buffer *errors) {
    char *words = text_trim(arena, text_printf(arena, "%.300s", buffer_text(errors)));
    for (char *end = strchr(words, '\n'); end; end = strchr(end, '\n')) {
        *end = ' ';
    }
    return words;
}

/* Left to itself, perf falls back either to the software clock or to user code, but not to both. */
static int choose_event(Arena *arena, Profiler *profiler, Error *error) {
    SCOPED_BUFFER(errors);
    static const char *const events[] = {"cycles", "cpu-clock"};
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        const char *argv[] = {profiler->program, "stat", "-e", events[i],
                              "/bin/sh",         "-c",   ":",  NULL};
        int status;
        buffer_truncate(&errors, 0);
        TRY(process_run(&(Process){.argv = argv, .errors = &errors}, &status, error));
        if (status == 0 && !strstr(buffer_text(&errors), "<not supported>")) {
            profiler->event = events[i];
            profiler->user_only = strstr(buffer_text(&errors), ":u") != NULL ||
                                  strstr(buffer_text(&errors), "/u") != NULL;
            return 0;
        }
    }
    error_set(error, ERROR_SYSTEM, "perf does not work here: %s", first_words(arena, &errors));
    const char *level = file_read_text(arena, PARANOID_SETTING);
    if (level && strtol(level, NULL, 10) > 2) {
        return FAIL_HINT(error, "allow it with `sudo sysctl kernel.perf_event_paranoid=2`, or use "
                                "--with callgrind");
    }
    return FAIL_HINT(error,
                     "perf needs kernel.perf_event_paranoid at 2 or less, and in a container "
                     "CAP_PERFMON; or use --with callgrind");
}

int profiler_find(Arena *arena, ProfilerKind kind, Profiler *profiler, Error *error) {
    const char *name = kind == PROFILER_PERF ? "perf" : "valgrind";
    const char *here = path_real(arena, ".");
    *profiler = (Profiler){
        .kind = kind, .program = path_find_program(arena, name, getenv("PATH"), here ? here : "/")};
    if (!profiler->program) {
        error_set(error, ERROR_SYSTEM, "%s is not installed, or not in PATH", name);
        return FAIL_HINT(error, "install it; on Debian: sudo apt install %s",
                         kind == PROFILER_PERF ? "linux-perf" : "valgrind");
    }
    return kind == PROFILER_PERF ? choose_event(arena, profiler, error) : 0;
}

static StringList words_of(Arena *arena, const char *const *words, size_t count) {
    StringList list = {0};
    for (size_t i = 0; i < count; i++) {
        LIST_ADD(arena, &list, words[i]);
    }
    return list;
}

/* Optimised code has no frame pointers, so callers are found from the unwind tables. */
static StringList perf_wrapper(Arena *arena, const Profiler *profiler, const char *folder,
                               double busy_ns) {
    double rate = busy_ns >= 0 ? WANTED_SAMPLES * 1e9 / fmax(busy_ns, 1) : USUAL_RATE;
    /* One less, to stay out of step with timers. */
    rate = fmin(fmax(rate, LOWEST_RATE), HIGHEST_RATE) - 1;
    const char *words[] = {
        profiler->program,
        "record",
        "--quiet",
        "--no-buildid",
        "--no-buildid-cache",
        "--no-bpf-event",
        text_printf(arena, "--call-graph=%s",
                    profiler->call_graph ? profiler->call_graph : "dwarf"),
        text_printf(arena, "--event=%s", profiler->event),
        text_printf(arena, "--freq=%.0f", rate),
        text_printf(arena, "--output=%s/perf.data", folder),
    };
    StringList wrapper = words_of(arena, words, COUNT_OF(words));
    /* perf goes on asking for the kernel's frames, which some kernels refuse. */
    if (profiler->user_only) {
        LIST_ADD(arena, &wrapper, "--user-callchains");
    }
    LIST_ADD(arena, &wrapper, "--");
    return wrapper;
}

/* A forked child inherits the counts so far, unless they are written out before the fork. */
static StringList callgrind_wrapper(Arena *arena, const Profiler *profiler, const char *folder) {
    StringList around_percents = text_split(arena, folder, '%');
    const char *words[] = {
        profiler->program,
        "--tool=callgrind",
        "--quiet",
        "--vgdb=no",
        "--trace-children=yes",
        "--dump-before=fork",
        text_printf(arena, "--callgrind-out-file=%s/callgrind.%%p",
                    strings_join(arena, &around_percents, "%%")),
        "--",
    };
    return words_of(arena, words, COUNT_OF(words));
}

int profiler_output_start(Arena *arena, const Profiler *profiler, double busy_ns,
                          ProfilerOutput *output, Error *error) {
    TRY(folder_create_temporary(arena, &output->folder, error));
    const char *folder = output->folder;
    output->wrapper = profiler->kind == PROFILER_PERF
                          ? perf_wrapper(arena, profiler, folder, busy_ns)
                          : callgrind_wrapper(arena, profiler, folder);
    return 0;
}

void profiler_output_remove(ProfilerOutput *output) {
    Error ignored;
    if (output->folder) {
        folder_remove(output->folder, &ignored);
        output->folder = NULL;
    }
}

int profiler_output_perf_script(Arena *arena, const Profiler *profiler,
                                const ProfilerOutput *output, Buffer *text, Error *error) {
    SCOPED_BUFFER(errors);
    const char *input = text_printf(arena, "--input=%s/perf.data", output->folder);
    const char *argv[] = {profiler->program,  "script", "--no-inline",
                          "--max-stack=1000", input,    NULL};
    int status;
    TRY(process_run(&(Process){.argv = argv, .output = text, .errors = &errors}, &status, error));
    if (status != 0 && !strstr(buffer_text(&errors), "has no samples")) {
        error_set(error, ERROR_SYSTEM, "perf cannot read its recording: %s",
                  first_words(arena, &errors));
        return FAIL_HINT(error, "try --call-graph fp, or --with callgrind");
    }
    return 0;
}

int profiler_output_callgrind_files(Arena *arena, const ProfilerOutput *output, StringList *paths,
                                    Error *error) {
    StringList names = {0};
    TRY(folder_list(arena, output->folder, &names, error));
    EACH (name, &names) {
        const char *path = path_join(arena, output->folder, *name);
        struct stat status;
        if (stat(path, &status) == 0 && status.st_size > 0) {
            LIST_ADD(arena, paths, path);
        }
    }
    if (paths->count == 0) {
        error_set(error, ERROR_SYSTEM, "callgrind wrote no profile");
        return FAIL_HINT(error, "see whether `valgrind --tool=callgrind` can run the command, or "
                                "use --with perf");
    }
    return 0;
}
