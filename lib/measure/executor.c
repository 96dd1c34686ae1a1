#include "measure/executor.h"

#include "base/file.h"
#include "base/format.h"
#include "base/path.h"
#include "base/process.h"
#include "measure/descendants.h"
#include "measure/regions.h"
#include "model/secrets.h"

#include <math.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_SUSPENSIONS = 10, /* in a row; more means that the command stops itself */
    MOST_OVERHEARD_BYTES = 64 << 10,
    MOST_REGION_BYTES = 64 << 20,
};

static int interrupted(Error *error) {
    return FAIL(error, ERROR_COMMAND, "interrupted");
}

static const char *describe_ending(Arena *arena, const Execution *execution, double timeout_ns) {
    const Sample *sample = &execution->reading.sample;
    if (execution->wanted_terminal) {
        return "tried to use the terminal, which it cannot have";
    }
    if (sample->timed_out) {
        return text_printf(arena, "timed out after %s", format_duration(timeout_ns).text);
    }
    if (sample->signal) {
        return text_printf(arena, "was ended by signal %d (%s)", sample->signal,
                           strsignal(sample->signal));
    }
    return text_printf(arena, "exited with status %d", sample->exit);
}

/* The message is stored, and a value that came from the environment is known only now. */
static int explain(Arena *arena, const Plan *plan, const Launcher *launcher, const char *subject,
                   const char *ending, Error *error) {
    const char *words = launcher_last_words(launcher, arena);
    StringList lines = text_split(arena, words, '\n');
    const char *message =
        text_printf(arena, "%s %s%s%s", subject, ending, *words ? COMMAND_SAID "\n  " : "",
                    strings_join(arena, &lines, "\n  "));
    Secrets secrets = {0};
    secrets_add(arena, &secrets, plan->definition);
    return FAIL(error, ERROR_COMMAND, "%s", secrets_mask_text(arena, &secrets, message));
}

static const char *of_case(Arena *arena, const Turn *turn) {
    return turn->item && turn->plan->cases.count > 1
               ? text_printf(arena, " of %s", turn->item->name)
               : "";
}

/* Gives what Tracer.unwrap does. */
static int run_traced(const Tracer *tracer, Launcher *launcher, const Launch *launch,
                      Execution *execution, Error *error) {
    Launch wrapped = *launch;
    if (!tracer || !tracer->wrap(tracer->context, &wrapped)) {
        return launcher_run(launcher, launch, execution, error);
    }
    TRY(launcher_run(launcher, &wrapped, execution, error));
    return execution->interrupted ? 0 : tracer->unwrap(tracer->context, launch, execution, error);
}

int executor_hook(Executor *executor, const Turn *turn, Setting hook, Launch launch, Error *error) {
    if (!launch.program) {
        return 0;
    }
    if (!executor->helper) {
        TRY(launcher_start(&executor->helper, error));
    }
    Execution execution;
    launch.ticker = executor->ticker;
    launch.has_round = hook != SETTING_BUILD;
    launch.round = hook == SETTING_CLEANUP ? executor->turn_round : executor->round;
    const Tracer *tracer =
        executor->tracer && executor->tracer->with_hooks ? executor->tracer : NULL;
    int result = run_traced(tracer, executor->helper, &launch, &execution, error);
    if (result == TRACER_REPEAT) {
        result = launcher_run(executor->helper, &launch, &execution, error);
    }
    TRY(result);
    executor->hooks_left_running = execution.left_running;
    if (execution.interrupted) {
        return interrupted(error);
    }
    if (!execution.reading.sample.failed) {
        return 0;
    }
    Arena *arena = executor->arena;
    const char *subject =
        text_printf(arena, "--%s%s (%s)", settings[hook].name, of_case(arena, turn),
                    definition_get(turn->plan->definition, hook));
    explain(arena, turn->plan, executor->helper, subject, describe_ending(arena, &execution, 0),
            error);
    return FAIL_HINT(error, execution.wanted_terminal
                                ? "give it what it asks for beforehand, as with `sudo -v`"
                                : "--show-output shows all that it prints");
}

void executor_end_helpers(Executor *executor) {
    launcher_stop(&executor->helper);
    executor->hooks_left_running = false;
}

int executor_end_turn(Executor *executor, Error *error) {
    const Turn *turn = executor->turn;
    executor->turn = NULL;
    if (!turn) {
        return 0;
    }
    int result = executor_hook(executor, turn, SETTING_CLEANUP, turn->cleanup, error);
    /* One side's server must not answer for the other. */
    if (turn->setup.program && executor->hooks_left_running) {
        executor_end_helpers(executor);
    }
    return result;
}

static int begin_turn(Executor *executor, Turn *turn, Error *error) {
    bool is_new = executor->turn != turn;
    if (is_new) {
        TRY(executor_end_turn(executor, error));
    }
    executor->turn = turn;
    executor->turn_round = executor->round;
    return is_new ? executor_hook(executor, turn, SETTING_SETUP, turn->setup, error) : 0;
}

const char *launch_locate(Arena *arena, const Launch *launch, const char *name) {
    const char *path = path_join(arena, launch->folder, name);
    return launch->view ? view_find(arena, launch->view, path) : path;
}

const char *launch_search(Arena *arena, const Launch *launch, const char *name) {
    StringList candidates = path_program_candidates(
        arena, name, environment_value(&launch->environment, "PATH"), launch->folder);
    EACH (candidate, &candidates) {
        if (path_is_program(launch_locate(arena, launch, *candidate))) {
            return *candidate;
        }
    }
    return NULL;
}

static int explain_missing(Arena *arena, const Launch *launch, const char *name, Error *error) {
    bool is_here = file_exists(launch_locate(arena, launch, name));
    if (strchr(name, '/') && is_here) {
        error_set(error, ERROR_COMMAND, "%s is not an executable file", name);
        return FAIL_HINT(error, "make it one with chmod +x, or put its interpreter before it");
    }
    error_set(error, ERROR_COMMAND, "the program '%s' was not found", name);
    if (is_here) {
        return FAIL_HINT(error, "it is not in PATH; for the one in this folder write ./%s", name);
    }
    if (strchr(name, '=')) {
        return FAIL_HINT(error, "set a variable with --env %s, or add --shell", name);
    }
    return FAIL_HINT(error, strchr(name, '/')
                                ? "check the path, or give the command that makes it with --build"
                                : "check the spelling and PATH; a shell built-in needs --shell");
}

int launch_find_program(Arena *arena, Launch *launch, Error *error) {
    const char *name = launch->arguments.count > 0 ? launch->arguments.items[0] : "";
    launch->program = launch_search(arena, launch, name);
    return launch->program ? 0 : explain_missing(arena, launch, name, error);
}

/* Its descriptor is -1 where there can be none. */
static RegionsFile regions_file_for(Executor *executor, const View *view) {
    RegionsFile file = {view ? view->namespace : NULL};
    EACH (known, &executor->regions_files) {
        if (known->namespace == file.namespace) {
            return *known;
        }
    }
    file.fd = view_open_channel(executor->arena, view, "regions", &file.path, IGNORED_ERROR);
    LIST_ADD(executor->arena, &executor->regions_files, file);
    return file;
}

/* Only now, because --setup or --prepare may be what makes the program. */
static int complete_command(Executor *executor, Turn *turn, Error *error) {
    Launch command = turn->command;
    TRY(launch_find_program(executor->arena, &command, error));
    RegionsFile regions = regions_file_for(executor, command.view);
    turn->regions_file = regions.fd;
    const char *change = regions.fd < 0
                             ? REGIONS_VARIABLE
                             : text_printf(executor->arena, REGIONS_VARIABLE "=%s", regions.path);
    command.environment = environment_with(executor->arena, &command.environment, change);
    command.ticker = executor->ticker;
    command.has_round = true;
    turn->command = command;
    return 0;
}

static int collect_regions(Executor *executor, int file, Error *error) {
    buffer_truncate(&executor->regions, 0);
    off_t size = file < 0 ? 0 : lseek(file, 0, SEEK_END);
    if (size <= 0) {
        return 0;
    }
    if (size > MOST_REGION_BYTES) {
        error_set(error, ERROR_COMMAND,
                  "one execution reported more than the limit of %s of regions",
                  format_size(MOST_REGION_BYTES).text);
        return FAIL_HINT(error, "add up each region's time in the program, and report it once");
    }
    buffer_reserve(&executor->regions, (size_t)size);
    if (pread(file, executor->regions.data, (size_t)size, 0) != size || ftruncate(file, 0) < 0) {
        return FAIL_ERRNO(error, "cannot read the reported regions");
    }
    executor->regions.length = (size_t)size;
    executor->regions.data[size] = '\0';
    return 0;
}

typedef struct {
    Buffer *overheard;
    OutputSink onward;
} Listener;

static void overhear(void *context, const char *bytes, size_t length) {
    const Listener *listener = context;
    if (listener->overheard->length < MOST_OVERHEARD_BYTES) {
        buffer_add(listener->overheard, bytes, length);
    }
    if (listener->onward.take) {
        listener->onward.take(listener->onward.context, bytes, length);
    }
}

int server_explain(Arena *arena, const Plan *plan, Launcher *server, const char *ending,
                   Error *error) {
    launcher_read_hook_log(server);
    return explain(arena, plan, server, "the server", ending, error);
}

int server_check_alive(Arena *arena, const Plan *plan, Launcher *server, Error *error) {
    Descendants now = descendants_look(launcher_pid(server), false);
    if (now.is_alive) {
        return 0;
    }
    Execution ending = {.reading.sample = {.exit = (int16_t)WEXITSTATUS(now.status),
                                           .signal = (uint8_t)WTERMSIG(now.status)}};
    server_explain(arena, plan, server,
                   now.status < 0 ? "ended" : describe_ending(arena, &ending, 0), error);
    return FAIL_HINT(error, "it must keep running, and each side's must listen on its own {port}");
}

/* Only what the server does during the command counts, not what hooks ask of it. */
static int run_command(Executor *executor, const Tracer *tracer, const Turn *turn,
                       Execution *execution, Error *error) {
    if (!turn->server) {
        return run_traced(tracer, executor->timer, &turn->command, execution, error);
    }
    Descendants before = descendants_look(launcher_pid(turn->server), true);
    int result = run_traced(tracer, executor->timer, &turn->command, execution, error);
    TRY(result);
    Descendants after = descendants_look(launcher_pid(turn->server), false);
    execution->server_cpu_ns = fmax(after.cpu_ns - before.cpu_ns, 0);
    execution->server_rss_bytes = after.rss_bytes;
    return after.is_alive || execution->interrupted
               ? result
               : server_check_alive(executor->arena, turn->plan, turn->server, error);
}

static void excuse_exit(const Turn *turn, Sample *sample) {
    if (sample->exit > 0 && !sample->timed_out && turn->plan->ignored_exits[sample->exit]) {
        sample->failed = false;
    }
}

static int stopped_too_often(Error *error) {
    error_set(error, ERROR_COMMAND, "the command was stopped %d times in a row, so it has no time",
              MOST_SUSPENSIONS);
    return FAIL_HINT(error, "see what sends it SIGSTOP or SIGTSTP");
}

int executor_execute(Executor *executor, Turn *turn, OutputSink output, Execution *execution,
                     Error *error) {
    if (!executor->timer) {
        TRY(launcher_start(&executor->timer, error));
    }
    TRY(begin_turn(executor, turn, error));
    const Tracer *tracer = executor->tracer;
    for (int attempt = 0; attempt < MOST_SUSPENSIONS; attempt++) {
        TRY(executor_hook(executor, turn, SETTING_PREPARE, turn->prepare, error));
        executor->could_not_start = true;
        if (!turn->command.program) {
            TRY(complete_command(executor, turn, error));
        }
        Listener listener = {executor->overheard, output};
        turn->command.output = executor->overheard ? (OutputSink){overhear, &listener} : output;
        turn->command.round = executor->round;
        executor->could_not_start = !turn->server;
        int result = run_command(executor, tracer, turn, execution, error);
        TRY(result);
        Sample *sample = &execution->reading.sample;
        executor->could_not_start = sample->exit == 126 || sample->exit == 127;
        if (execution->interrupted) {
            return interrupted(error);
        }
        TRY(collect_regions(executor, turn->regions_file, error));
        excuse_exit(turn, sample);
        /* An execution that is traced, or run for its output, is not a time anyway. */
        if (result != TRACER_REPEAT &&
            (!execution->suspended || (output.take && !output.is_timed) || tracer)) {
            return 0;
        }
        tracer = NULL;
        if (output.restart) {
            output.restart(output.context);
        }
    }
    return stopped_too_often(error);
}

/* One that timed out took the others with it. */
static size_t find_failure(Turn *const *turns, Execution *executions, size_t count) {
    size_t failed = count;
    for (size_t i = 0; i < count; i++) {
        Sample *sample = &executions[i].reading.sample;
        excuse_exit(turns[i], sample);
        failed = sample->timed_out || (sample->failed && failed == count) ? i : failed;
    }
    return failed;
}

static int run_sliced(Executor *executor, Turn *const *turns, Slices slices, Execution *executions,
                      size_t *failed, Error *error) {
    Launch launches[MOST_SLICED_SIDES];
    for (int attempt = 0; attempt < MOST_SUSPENSIONS; attempt++) {
        for (size_t i = 0; i < slices.sides; i++) {
            TRY(executor_hook(executor, turns[ *failed = i], SETTING_PREPARE, turns[i]->prepare,
                              error));
            launches[i] = turns[i]->command;
            launches[i].output = (OutputSink){0};
            launches[i].round = executor->round;
        }
        TRY(launcher_run_sliced(executor->timer, launches, slices, executions, error));
        if (executions->interrupted) {
            return interrupted(error);
        }
        for (size_t i = 0; i < slices.sides; i++) {
            if (turns[i]->regions_file >= 0 && ftruncate(turns[i]->regions_file, 0) < 0) {
                return FAIL_ERRNO(error, "cannot drop the reported regions");
            }
        }
        buffer_truncate(&executor->regions, 0);
        if (!executions->suspended) {
            *failed = find_failure(turns, executions, slices.sides);
            launcher_choose_speaker(executor->timer, *failed < slices.sides ? *failed : 0);
            return 0;
        }
    }
    return stopped_too_often(error);
}

int executor_execute_sliced(Executor *executor, Turn *const *turns, Slices slices,
                            Execution *executions, size_t *failed, Error *error) {
    for (*failed = 0; *failed + 1 < slices.sides && turns[*failed] != executor->turn;) {
        ++*failed;
    }
    TRY(executor_end_turn(executor, error));
    int result = 0;
    size_t begun = 0;
    for (; result == 0 && begun < slices.sides; begun++) {
        executor->turn = NULL; /* so that the others stay open */
        result = begin_turn(executor, turns[ *failed = begun], error);
    }
    result = result < 0 ? -1 : run_sliced(executor, turns, slices, executions, failed, error);
    for (size_t i = 0; i < begun; i++) {
        executor->turn = turns[i];
        if (executor_end_turn(executor, result < 0 ? IGNORED_ERROR : error) < 0 && result == 0) {
            result = -1;
            *failed = i;
        }
    }
    return result;
}

int executor_explain(Executor *executor, const Turn *turn, const char *what,
                     const Execution *execution, Error *error) {
    Arena *arena = executor->arena;
    const Sample *sample = &execution->reading.sample;
    explain(arena, turn->plan, executor->timer,
            text_printf(arena, "%s%s", what, of_case(arena, turn)),
            describe_ending(arena, execution, turn->command.timeout_ns), error);
    if (execution->wanted_terminal) {
        return FAIL_HINT(error, "give it its answers in a file, with --stdin FILE");
    }
    if (sample->timed_out) {
        return FAIL_HINT(error, "raise --timeout, or clear it with --timeout ''");
    }
    if (sample->exit == 126 || sample->exit == 127) {
        return FAIL_HINT(error, "that status means the program could not be run: check its name");
    }
    return sample->signal ? FAIL_HINT(error, "--show-output shows all that it prints")
                          : FAIL_HINT(error, "if that status is expected, add --ignore-failure=%d",
                                      sample->exit);
}

void executor_close(Executor *executor) {
    executor_end_turn(executor, IGNORED_ERROR);
    launcher_stop(&executor->timer);
    launcher_stop(&executor->helper);
    EACH (file, &executor->regions_files) {
        fd_close(&file->fd);
    }
    buffer_release(&executor->regions);
}
