#include "workspace/observation.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/words.h"
#include "workspace/system_call.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* One whole line for each call, with descriptors as paths and no structures but those that hold
 * flags. */
static StringList strace_words(Arena *arena, const char *program, const char *output,
                               bool may_be_left) {
    StringList words = {0};
    strings_add_words(arena, &words,
                      WORDS(program, "-f", "-qq", "-y", "-s0", "-esignal=none",
                            "-estatus=successful,failed", "-everbose=?openat2,?clone3", "-o",
                            output));
    /* The filter makes tracing cheap, but the calls that it catches fail once the tracer has gone.
     */
    if (!may_be_left) {
        LIST_ADD(arena, &words, "--seccomp-bpf");
    }
    LIST_ADD(arena, &words, text_printf(arena, "-etrace=%s", system_call_names(arena)));
    return words;
}

void strace_try(Arena *arena, Strace *strace) {
    if (strace->is_tried) {
        return;
    }
    const char *program = path_find_program(arena, "strace", getenv("PATH"), "/");
    *strace = (Strace){true, NULL, "strace is not installed", "install strace"};
    if (!program) {
        return;
    }
    StringList words = strace_words(arena, program, "/dev/null", false);
    strings_add_words(arena, &words, WORDS("/bin/sh", "-c", ":"));
    LIST_ADD(arena, &words, NULL);
    SCOPED_BUFFER(errors);
    int status = 0;
    if (process_run(&(Process){words.items, .errors = &errors}, &status, IGNORED_ERROR) == 0 &&
        status == 0) {
        *strace = (Strace){true, program};
        return;
    }
    const char *said = buffer_text(&errors);
    strace->problem =
        text_printf(arena, "strace does not work here (%.*s)", (int)strcspn(said, "\n"), said);
    strace->remedy = "it must be version 5.3 or later, and ptrace must be allowed: see the sysctl "
                     "kernel.yama.ptrace_scope";
}

bool text_names_privileged_program(const char *text) {
    SCOPED_ARENA(scratch);
    StringList words = geteuid() == 0 ? (StringList){0} : words_mentioned(&scratch, text);
    EACH (word, &words) {
        const char *program = path_find_program(&scratch, *word, getenv("PATH"), "/");
        if (program && program_is_privileged(program)) {
            return true;
        }
    }
    return false;
}

/* Only what a hook starts is missed with it. */
static void note_gap(Observation *observation, const Launch *launch, const char *why) {
    if (!launch->is_hook || launch->is_server || observation->tracer.is_for_build) {
        observation->gap = why;
    }
}

/* LeakSanitizer traces the process that it checks, which it cannot while we do. */
static StringList without_leak_check(Arena *arena, const StringList *environment) {
    const char *options = environment_value(environment, "LSAN_OPTIONS");
    return environment_with(
        arena, environment,
        text_printf(arena, "LSAN_OPTIONS=%s:detect_leaks=0", options ? options : ""));
}

static bool wrap(void *context, Launch *launch) {
    Observation *observation = context;
    Arena *arena = observation->trace.arena;
    strace_try(arena, observation->strace);
    if (!observation->strace->program) {
        observation->gap = observation->strace->problem;
        return false;
    }
    if (text_names_privileged_program(strings_join(arena, &launch->arguments, " "))) {
        note_gap(observation, launch, "a program such as sudo cannot be traced");
        return false;
    }
    TraceOutput output = {.folder =
                              view_resolve(arena, observation->trace.view, launch->folder, NULL)};
    Error trouble;
    const char *name = text_printf(arena, "trace-%s%zu", launch->is_server ? "server-" : "",
                                   observation->outputs.count);
    if ((output.fd = view_open_channel(arena, launch->view, name, &output.path, &trouble)) < 0) {
        observation->gap = text_copy(arena, trouble.message);
        return false;
    }
    LIST_ADD(arena, &observation->outputs, output);
    if (launch->stdin_path) {
        trace_note(&observation->trace, path_join(arena, launch->folder, launch->stdin_path),
                   USE_READ);
    }
    StringList words =
        strace_words(arena, observation->strace->program, output.path, launch->is_server);
    /* strace steps aside as a grandchild, so the command ends when it would have, daemons or not.
     */
    LIST_ADD(arena, &words, "-DD");
    LIST_ADD(arena, &words, "--");
    bool has_path = environment_value(&launch->environment, "PATH") != NULL;
    for (size_t i = 0; i < launch->arguments.count; i++) {
        LIST_ADD(arena, &words, i > 0 || has_path ? launch->arguments.items[i] : launch->program);
    }
    launch->program = observation->strace->program;
    launch->arguments = words;
    launch->environment = without_leak_check(arena, &launch->environment);
    return true;
}

static Hindrance read_output(Observation *observation, TraceOutput *output) {
    output->bytes_read = lseek(output->fd, 0, SEEK_END);
    return trace_read(&observation->trace, output->fd, output->folder);
}

static int unwrap(void *context, const Launch *launch, const Execution *execution, Error *error) {
    Observation *observation = context;
    TraceOutput *output = LIST_LAST(&observation->outputs);
    size_t known = observation->trace.calls;
    Hindrance hindrance = read_output(observation, output);
    if (!launch->is_hook && observation->commands) {
        trace_read(observation->commands, output->fd, output->folder);
    }
    if (!launch->is_hook || observation->tracer.is_for_build) {
        fd_close(&output->fd);
    }
    const Namespace *namespace = observation->trace.view->namespace;
    if (hindrance == HINDRANCE_PRIVILEGE && namespace && namespace->users >= 0) {
        observation->lacked_privilege = true;
        return FAIL(error, ERROR_COMMAND, "no program can gain privileges in a user namespace");
    }
    /* Tracing adds some microseconds to each call. */
    const double most_cost_ns = 100e3;
    const Sample *sample = &execution->reading.sample;
    bool was_slowed =
        sample->timed_out &&
        (double)(observation->trace.calls - known) * most_cost_ns > launch->timeout_ns / 10;
    if (hindrance == HINDRANCE_PRIVILEGE || was_slowed || (hindrance && sample->failed)) {
        note_gap(observation, launch, "it does not work while it is traced");
        return TRACER_REPEAT;
    }
    if (hindrance == HINDRANCE_NO_START) {
        note_gap(observation, launch, "strace saw nothing");
    }
    return 0;
}

Observation *observation_new(Arena *arena, Strace *strace, const View *view) {
    Observation *observation = NEW(arena, Observation);
    *observation = (Observation){strace, {observation, wrap, unwrap}, {arena, view}};
    return observation;
}

void observation_catch_up(Observation *observation) {
    EACH (output, &observation->outputs) {
        if (output->fd >= 0 && lseek(output->fd, 0, SEEK_END) > output->bytes_read) {
            read_output(observation, output);
        }
    }
    observation_close(observation);
}

void observation_close(Observation *observation) {
    EACH (output, &observation->outputs) {
        fd_close(&output->fd);
    }
}
