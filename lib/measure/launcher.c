#include "measure/launcher.h"

#include "base/file.h"
#include "base/path.h"
#include "measure/launcher/protocol.h"
#include "measure/launcher_image.h"
#include "measure/signals.h"
#include "stats/summary.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LAST_WORDS_SIZE = 2000,
    LAST_WORDS_LINES = 12,
    PIPE_SIZE = 1 << 20,
    CHUNK_SIZE = 1 << 16,
    TICK_MS = 200,
};

typedef struct {
    int from;
    int into;
} Pipe;

struct Launcher {
    pid_t pid;
    int socket;
    int null;
    Pipe errors;
    Pipe output;
    int hook_log; /* a file, so that a server left by a hook never blocks on writing */
    char last_words[LAST_WORDS_SIZE];
    size_t last_words_length;
};

static int pipe_open(Pipe *pipe) {
    int ends[2];
    TRY(pipe2(ends, O_CLOEXEC));
    *pipe = (Pipe){ends[0], ends[1]};
    fcntl(pipe->from, F_SETPIPE_SZ, PIPE_SIZE);
    return fcntl(pipe->from, F_SETFL, O_NONBLOCK);
}

int launcher_start(Launcher **launcher, Error *error) {
    Launcher *made = *launcher = memory_resize(NULL, sizeof *made);
    *made = (Launcher){.socket = -1, .errors = {-1, -1}, .output = {-1, -1}, .hook_log = -1};
    int ends[2];
    made->null = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (made->null < 0 || pipe_open(&made->errors) < 0 || pipe_open(&made->output) < 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0) {
        return FAIL_ERRNO(error, "cannot start the launcher");
    }
    made->socket = ends[0];
    int result = launcher_image_spawn(ends[1], &made->pid, error);
    close(ends[1]);
    return result;
}

void launcher_stop(Launcher **launcher) {
    Launcher *old = *launcher;
    if (!old) {
        return;
    }
    int *fds[] = {&old->socket,      &old->null,        &old->errors.from, &old->errors.into,
                  &old->output.from, &old->output.into, &old->hook_log};
    for (size_t i = 0; i < COUNT_OF(fds); i++) {
        fd_close(fds[i]);
    }
    while (old->pid > 0 && waitpid(old->pid, NULL, 0) < 0 && errno == EINTR) {
    }
    free(old);
    *launcher = NULL;
}

static Namespace namespace_of(const Launch *launch) {
    return launch->view && launch->view->namespace ? *launch->view->namespace : (Namespace){-1, -1};
}

static bool writes_to_pipe(const Launch *launch) {
    return launch->output.take || !(launch->stdout_path || launch->show_output || launch->is_hook);
}

static void compose(const Launch *launch, Buffer *message) {
    LaunchRequest request;
    memset(&request, 0, sizeof request);
    buffer_add(message, &request, sizeof request);
    buffer_add_record(message, launch->program);
    buffer_add_record(message, launch->folder);
    buffer_add_record(message, launch->stdin_path ? launch->stdin_path : "/dev/null");
    bool to_file = launch->stdout_path && !launch->output.take && !launch->show_output;
    buffer_add_record(message, to_file ? launch->stdout_path : "");
    EACH (argument, &launch->arguments) {
        buffer_add_record(message, *argument);
    }
    EACH (variable, &launch->environment) {
        buffer_add_record(message, *variable);
    }
    request.text_size = (uint32_t)(message->length - sizeof request);
    request.argument_count = (uint32_t)launch->arguments.count;
    request.variable_count = (uint32_t)launch->environment.count;
    request.timeout_ns = (int64_t)launch->timeout_ns;
    request.keep_leftovers = launch->is_hook;
    request.enters_users = namespace_of(launch).users >= 0;
    request.enters_mounts = launch->view && launch->view->namespace;
    request.has_cpus = launch->cpus.count > 0;
    EACH (cpu, &launch->cpus) {
        CPU_SET((size_t)*cpu, &request.cpus);
    }
    request.has_nice = launch->has_nice;
    request.nice = launch->nice;
    if (launch->counters && !text_equal(getenv("BENCHBOOK_COUNTERS"), "off")) {
        request.has_counters = true;
        request.core_kinds = launch->counters->core_kinds;
        request.counter_type = launch->counters->type;
        memcpy(request.counter_configs, launch->counters->configs, sizeof request.counter_configs);
    }
    memcpy(message->data, &request, sizeof request);
}

static int send_request(const Launcher *launcher, const Launch *launch) {
    SCOPED_BUFFER(request);
    compose(launch, &request);
    Namespace namespace = namespace_of(launch);
    int fds[REQUEST_FD_COUNT] = {launcher->null, launcher->errors.into,
                                 namespace.users < 0 ? launcher->null : namespace.users,
                                 namespace.mounts < 0 ? launcher->null : namespace.mounts};
    if (launch->show_output || launch->is_hook) {
        fds[0] = fds[1] = launch->show_output ? STDERR_FILENO : launcher->hook_log;
    }
    fds[0] = writes_to_pipe(launch) ? launcher->output.into : fds[0];
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(sizeof fds)];
    } control = {.header = {.cmsg_len = CMSG_LEN(sizeof fds),
                            .cmsg_level = SOL_SOCKET,
                            .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&control.header), fds, sizeof fds);
    struct iovec part = {request.data, request.length};
    struct msghdr message = {.msg_iov = &part,
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    for (size_t done = 0; done < request.length;) {
        ssize_t sent = sendmsg(launcher->socket, &message, MSG_NOSIGNAL);
        TRY(sent);
        done += (size_t)sent;
        part = (struct iovec){request.data + done, request.length - done};
        message.msg_control = NULL;
        message.msg_controllen = 0;
    }
    return 0;
}

static void keep_last_words(void *context, const char *bytes, size_t length) {
    Launcher *launcher = context;
    size_t added = length < LAST_WORDS_SIZE ? length : LAST_WORDS_SIZE;
    size_t room = LAST_WORDS_SIZE - added;
    size_t kept = launcher->last_words_length < room ? launcher->last_words_length : room;
    memmove(launcher->last_words, launcher->last_words + launcher->last_words_length - kept, kept);
    memcpy(launcher->last_words + kept, bytes + length - added, added);
    launcher->last_words_length = kept + added;
}

/* Empties a pipe, but reads no more than it can hold, so that a flood cannot keep us here. */
static size_t drain(int fd, OutputSink sink, bool echo) {
    char chunk[CHUNK_SIZE];
    size_t total = 0;
    for (ssize_t length = 0;
         total < PIPE_SIZE && (length = fd_read(fd, chunk, sizeof chunk)) > 0;) {
        sink.take(sink.context, chunk, (size_t)length);
        echo = echo && fd_write_all(STDERR_FILENO, chunk, (size_t)length) == 0;
        total += (size_t)length;
    }
    return total;
}

/* Empties the pipe without copying what nobody wants. */
static size_t drain_output(const Launcher *launcher, const Launch *launch) {
    if (launch->output.take) {
        return drain(launcher->output.from, launch->output, launch->show_output);
    }
    ssize_t length =
        splice(launcher->output.from, NULL, launcher->null, NULL, PIPE_SIZE, SPLICE_F_NONBLOCK);
    return length > 0 ? (size_t)length : 0;
}

static bool is_trickle(size_t length) {
    return length > 0 && length < CHUNK_SIZE;
}

static int await_reply(Launcher *launcher, const Launch *launch, int signals_seen,
                       LaunchReply *reply) {
    OutputSink errors = {keep_last_words, launcher};
    /* After a trickle we look away from a pipe for a moment, or each write would wake us. */
    bool errors_rest = false;
    bool output_rests = false;
    for (bool answered = false; !answered;) {
        struct pollfd ready[] = {{launcher->socket, POLLIN, 0},
                                 {errors_rest ? -1 : launcher->errors.from, POLLIN, 0},
                                 {output_rests ? -1 : launcher->output.from, POLLIN, 0}};
        poll(ready, COUNT_OF(ready), errors_rest || output_rests ? 1 : TICK_MS);
        answered = ready[0].revents != 0;
        if (errors_rest || ready[1].revents) {
            errors_rest = is_trickle(drain(launcher->errors.from, errors, false));
        }
        if (output_rests || ready[2].revents || launch->output.take) {
            output_rests = is_trickle(drain_output(launcher, launch));
        }
        if (!answered && signals_count() != signals_seen) {
            signals_seen = signals_count();
            kill(launcher->pid, signals_caught());
        }
        if (!answered && launch->ticker.tick) {
            launch->ticker.tick(launch->ticker.context);
        }
    }
    if (recv(launcher->socket, reply, sizeof *reply, MSG_WAITALL) != sizeof *reply) {
        return -1;
    }
    if (reply->status != 0) {
        drain(launcher->errors.from, errors, false);
    }
    return 0;
}

static int reset_hook_log(Launcher *launcher, Error *error) {
    if (launcher->hook_log < 0) {
        TRY(launcher->hook_log = file_open_temporary(error));
        fcntl(launcher->hook_log, F_SETFL, O_APPEND);
    }
    return ftruncate(launcher->hook_log, 0) < 0 ? FAIL_ERRNO(error, "cannot empty a log") : 0;
}

void launcher_read_hook_log(Launcher *launcher) {
    off_t size = lseek(launcher->hook_log, 0, SEEK_END);
    ssize_t length = pread(launcher->hook_log, launcher->last_words, LAST_WORDS_SIZE,
                           size > LAST_WORDS_SIZE ? size - LAST_WORDS_SIZE : 0);
    launcher->last_words_length = length > 0 ? (size_t)length : 0;
}

static int explain_failed_start(const Launch *launch, const LaunchReply *reply, Error *error) {
    errno = reply->cause;
    switch (reply->failed_step) {
    case STEP_NAMESPACE:
        error_set_errno(error, "cannot enter the side's mount namespace");
        return FAIL_HINT(error, "set BENCHBOOK_NAMESPACE=off");
    case STEP_FOLDER:
        return FAIL_ERRNO(error, "cannot enter the folder %s", launch->folder);
    case STEP_STDIN:
        return FAIL_ERRNO(error, "--stdin: cannot read %s", launch->stdin_path);
    case STEP_STDOUT:
        return FAIL_ERRNO(error, "--stdout: cannot write %s", launch->stdout_path);
    case STEP_CPUS:
        error_set(error, ERROR_USAGE, "--cpu: none of those CPUs is available");
        return FAIL_HINT(error, "`taskset -cp $$` lists the ones that you may use");
    case STEP_NICE:
        error_set_errno(error, "--nice %d", launch->nice);
        return FAIL_HINT(error, "only root may go below the present nice value");
    case STEP_EXECUTE:
        error_set(error, ERROR_COMMAND, "cannot execute %s: %s", launch->program,
                  strerror(reply->cause));
        return FAIL_HINT(error, "a script needs a first line that names an installed interpreter, "
                                "such as #!/bin/sh");
    default:
        return FAIL_ERRNO(error, "cannot start a process");
    }
}

static double timeval_ns(struct timeval time) {
    return (double)time.tv_sec * 1e9 + (double)time.tv_usec * 1e3;
}

static Reading reading_from(const LaunchReply *reply) {
    /* The time until we gave up is not the command's time. */
    Reading reading = reading_of_time(0, reply->timed_out ? NAN : (double)reply->wall_ns);
    const struct rusage *usage = &reply->usage;
    reading.metrics[METRIC_USER] = timeval_ns(usage->ru_utime);
    reading.metrics[METRIC_SYSTEM] = timeval_ns(usage->ru_stime);
    reading.metrics[METRIC_MAX_RSS] = (double)usage->ru_maxrss * 1024;
    reading.metrics[METRIC_MINOR_FAULTS] = (double)usage->ru_minflt;
    reading.metrics[METRIC_MAJOR_FAULTS] = (double)usage->ru_majflt;
    reading.metrics[METRIC_VOLUNTARY_SWITCHES] = (double)usage->ru_nvcsw;
    reading.metrics[METRIC_INVOLUNTARY_SWITCHES] = (double)usage->ru_nivcsw;
    for (int i = 0; i < COUNTER_COUNT; i++) {
        reading.metrics[METRIC_CYCLES + i] =
            reply->counters[i] < 0 ? NAN : (double)reply->counters[i];
    }
    if (WIFEXITED(reply->status)) {
        reading.sample.exit = (int16_t)WEXITSTATUS(reply->status);
    } else {
        reading.sample.signal = (uint8_t)WTERMSIG(reply->status);
    }
    reading.sample.timed_out = reply->timed_out;
    reading.sample.failed = reading.sample.exit != 0 || reading.sample.timed_out;
    return reading;
}

int launcher_run(Launcher *launcher, const Launch *launch, Execution *execution, Error *error) {
    int signals_seen = signals_count();
    *execution = (Execution){.interrupted = signals_seen > 0 && !launch->despite_signal};
    launcher->last_words_length = 0;
    if (execution->interrupted) {
        return 0;
    }
    if (launch->is_hook) {
        TRY(reset_hook_log(launcher, error));
    }
    LaunchReply reply;
    signals_set_busy_launcher(launcher->pid);
    bool lost = send_request(launcher, launch) < 0 ||
                await_reply(launcher, launch, signals_seen, &reply) < 0;
    signals_set_busy_launcher(0);
    if (lost) {
        return FAIL(error, ERROR_SYSTEM, "the launcher was killed while it ran %s",
                    launch->program);
    }
    if (reply.failed_step != STEP_NONE) {
        return explain_failed_start(launch, &reply, error);
    }
    if (launch->is_hook) {
        launcher_read_hook_log(launcher);
    }
    *execution = (Execution){.reading = reading_from(&reply),
                             .interrupted = reply.interrupted,
                             .suspended = reply.suspended,
                             .wanted_terminal = reply.wanted_terminal,
                             .left_running = reply.left_running};
    return 0;
}

const char *launcher_last_words(const Launcher *launcher, Arena *arena) {
    char *text = text_copy_part(arena, launcher->last_words, launcher->last_words_length);
    for (size_t i = 0; i < launcher->last_words_length; i++) {
        text[i] = (char)(text[i] ? text[i] : ' ');
    }
    StringList lines = text_split(arena, text_trim(arena, text), '\n');
    size_t skipped = lines.count > LAST_WORDS_LINES ? lines.count - LAST_WORDS_LINES : 0;
    StringList last = {.items = lines.items + skipped, .count = lines.count - skipped};
    return strings_join(arena, &last, "\n");
}

Counters counters_found_in(const char *sources) {
    static const char *const kinds[MOST_CORE_KINDS] = {"cpu_core", "cpu_atom", "cpu_lowpower"};
    SCOPED_ARENA(scratch);
    Counters counters = {
        PERF_TYPE_HARDWARE, 0, {{PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS}}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *type =
            file_read_text(&scratch, text_printf(&scratch, "%s/%s/type", sources, kinds[i]));
        if (type) {
            /* The upper half of a hardware event's number names the source that counts it. */
            uint64_t source = (uint64_t)strtoul(type, NULL, 10) << 32U;
            counters.configs[counters.core_kinds][0] = source | PERF_COUNT_HW_CPU_CYCLES;
            counters.configs[counters.core_kinds++][1] = source | PERF_COUNT_HW_INSTRUCTIONS;
        }
    }
    counters.core_kinds += counters.core_kinds == 0;
    return counters;
}

const Counters *hardware_counters(void) {
    static Counters counters;
    if (counters.core_kinds == 0) {
        counters = counters_found_in("/sys/bus/event_source/devices");
    }
    return &counters;
}

pid_t launcher_pid(const Launcher *launcher) {
    return launcher->pid;
}

Launch launcher_idle_launch(Arena *arena) {
    Launch launch = {.program = path_find_program(arena, "true", NULL, "/"),
                     .folder = "/",
                     .counters = hardware_counters()};
    LIST_ADD(arena, &launch.arguments, "true");
    return launch;
}

double launcher_floor_ns(Launcher *launcher, size_t count) {
    SCOPED_ARENA(scratch);
    Launch launch = launcher_idle_launch(&scratch);
    NumberList times = {0};
    Execution execution;
    Error ignored;
    while (launch.program && times.count < count &&
           launcher_run(launcher, &launch, &execution, &ignored) == 0 && !execution.interrupted) {
        LIST_ADD(&scratch, &times, execution.reading.metrics[METRIC_WALL]);
    }
    return stats_sort_for_median(&times);
}
