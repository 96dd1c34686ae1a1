#include "measure/launcher.h"

#include "base/file.h"
#include "base/path.h"
#include "measure/launcher_image.h"
#include "measure/launcher_messages.h"
#include "measure/signals.h"
#include "stats/summary.h"

#include <errno.h>
#include <fcntl.h>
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

typedef struct {
    Pipe pipe;
    char last_words[LAST_WORDS_SIZE];
    size_t length;
} ErrorStream;

struct Launcher {
    pid_t pid;
    int socket;
    int null;
    Pipe output;
    int hook_log;         /* a file, so that a server left by a hook never blocks on writing */
    size_t error_streams; /* that are open: one for each command that runs at once */
    size_t speaker;       /* whose last words are wanted */
    ErrorStream errors[MOST_SLICED_SIDES];
};

static int pipe_open(Pipe *pipe) {
    int ends[2];
    TRY(pipe2(ends, O_CLOEXEC));
    *pipe = (Pipe){ends[0], ends[1]};
    fcntl(pipe->from, F_SETPIPE_SZ, PIPE_SIZE);
    return fcntl(pipe->from, F_SETFL, O_NONBLOCK);
}

static int open_error_stream(Launcher *launcher) {
    TRY(pipe_open(&launcher->errors[launcher->error_streams].pipe));
    launcher->error_streams++;
    return 0;
}

int launcher_start(Launcher **launcher, Error *error) {
    Launcher *made = *launcher = memory_resize(NULL, sizeof *made);
    *made = (Launcher){.socket = -1, .output = {-1, -1}, .hook_log = -1};
    int ends[2];
    made->null = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (made->null < 0 || open_error_stream(made) < 0 || pipe_open(&made->output) < 0 ||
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
    int *fds[] = {&old->socket, &old->null, &old->output.from, &old->output.into, &old->hook_log};
    for (size_t i = 0; i < COUNT_OF(fds); i++) {
        fd_close(fds[i]);
    }
    for (size_t i = 0; i < old->error_streams; i++) {
        fd_close(&old->errors[i].pipe.from);
        fd_close(&old->errors[i].pipe.into);
    }
    while (old->pid > 0 && waitpid(old->pid, NULL, 0) < 0 && errno == EINTR) {
    }
    free(old);
    *launcher = NULL;
}

static bool writes_to_pipe(const Launch *launch) {
    return launch->output.take || !(launch->stdout_path || launch->show_output || launch->is_hook);
}

static void keep_last_words(void *context, const char *bytes, size_t length) {
    ErrorStream *stream = context;
    size_t added = length < LAST_WORDS_SIZE ? length : LAST_WORDS_SIZE;
    size_t room = LAST_WORDS_SIZE - added;
    size_t kept = stream->length < room ? stream->length : room;
    memmove(stream->last_words, stream->last_words + stream->length - kept, kept);
    memcpy(stream->last_words + kept, bytes + length - added, added);
    stream->length = kept + added;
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

static size_t drain_errors(ErrorStream *stream) {
    return drain(stream->pipe.from, (OutputSink){keep_last_words, stream}, false);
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

static Outlets outlets_of(const Launcher *launcher, const Launch *launch, size_t place) {
    Outlets outlets = {launcher->null, launcher->errors[place].pipe.into};
    if (launch->show_output || launch->is_hook) {
        outlets.output = outlets.errors = launch->show_output ? STDERR_FILENO : launcher->hook_log;
    }
    outlets.output = writes_to_pipe(launch) ? launcher->output.into : outlets.output;
    return outlets;
}

/* Keeps the pipes of `count` commands empty until there is a reply. */
static void await_reply(Launcher *launcher, const Launch *launch, size_t count, int signals_seen) {
    struct pollfd ready[2 + MOST_SLICED_SIDES] = {{launcher->socket, POLLIN, 0},
                                                  {launcher->output.from, POLLIN, 0}};
    for (size_t i = 0; i < count; i++) {
        ready[2 + i] = (struct pollfd){launcher->errors[i].pipe.from, POLLIN, 0};
    }
    /* After a trickle we look away from a pipe for a moment, or each write would wake us. */
    for (bool answered = false, any_rests = false; !answered;) {
        poll(ready, 2 + count, any_rests ? 1 : TICK_MS);
        answered = ready[0].revents != 0;
        any_rests = false;
        for (size_t i = 1; i < 2 + count; i++) {
            if (ready[i].fd < 0 || ready[i].revents || (i == 1 && launch->output.take)) {
                ErrorStream *errors = i > 1 ? &launcher->errors[i - 2] : NULL;
                bool rests =
                    is_trickle(errors ? drain_errors(errors) : drain_output(launcher, launch));
                ready[i].fd = rests ? -1 : errors ? errors->pipe.from : launcher->output.from;
                any_rests |= rests;
            }
        }
        if (!answered && signals_count() != signals_seen) {
            signals_seen = signals_count();
            kill(launcher->pid, signals_caught());
        }
        if (!answered && launch->ticker.tick) {
            launch->ticker.tick(launch->ticker.context);
        }
    }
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
    ssize_t length = pread(launcher->hook_log, launcher->errors->last_words, LAST_WORDS_SIZE,
                           size > LAST_WORDS_SIZE ? size - LAST_WORDS_SIZE : 0);
    launcher->errors->length = length > 0 ? (size_t)length : 0;
}

static bool exchange(Launcher *launcher, const Launch *launches, Slices slices, int signals_seen,
                     LaunchReply *replies) {
    for (size_t i = 0; i < slices.sides; i++) {
        if (request_send(launcher->socket, &launches[i], outlets_of(launcher, &launches[i], i),
                         slices) < 0) {
            return false;
        }
    }
    await_reply(launcher, launches, slices.sides, signals_seen);
    size_t size = slices.sides * sizeof *replies;
    /* A signal cuts the wait for all of them short. */
    for (size_t done = 0; done < size;) {
        ssize_t length = fd_read(launcher->socket, (char *)replies + done, size - done);
        if (length <= 0) {
            return false;
        }
        done += (size_t)length;
    }
    return true;
}

int launcher_run_sliced(Launcher *launcher, const Launch *launches, Slices slices,
                        Execution *executions, Error *error) {
    int signals_seen = signals_count();
    launcher->speaker = 0;
    for (size_t i = 0; i < slices.sides; i++) {
        executions[i] = (Execution){.interrupted = signals_seen > 0 && !launches->despite_signal};
        if (i == launcher->error_streams && open_error_stream(launcher) < 0) {
            return FAIL_ERRNO(error, "cannot open a pipe");
        }
        launcher->errors[i].length = 0;
    }
    if (executions->interrupted) {
        return 0;
    }
    if (launches->is_hook) {
        TRY(reset_hook_log(launcher, error));
    }
    LaunchReply replies[MOST_SLICED_SIDES];
    signals_set_busy_launcher(launcher->pid);
    bool is_answered = exchange(launcher, launches, slices, signals_seen, replies);
    signals_set_busy_launcher(0);
    if (!is_answered) {
        return FAIL(error, ERROR_SYSTEM, "the launcher was killed while it ran %s",
                    launches->program);
    }
    for (size_t i = 0; i < slices.sides; i++) {
        if (replies[i].status != 0) {
            drain_errors(&launcher->errors[i]);
        }
        TRY(reply_read(&launches[i], &replies[i], &executions[i], error));
    }
    if (launches->is_hook) {
        launcher_read_hook_log(launcher);
    }
    return 0;
}

int launcher_run(Launcher *launcher, const Launch *launch, Execution *execution, Error *error) {
    return launcher_run_sliced(launcher, launch, (Slices){.sides = 1}, execution, error);
}

void launcher_choose_speaker(Launcher *launcher, size_t place) {
    launcher->speaker = place;
}

const char *launcher_last_words(const Launcher *launcher, Arena *arena) {
    const ErrorStream *stream = &launcher->errors[launcher->speaker];
    char *text = text_copy_part(arena, stream->last_words, stream->length);
    for (size_t i = 0; i < stream->length; i++) {
        text[i] = (char)(text[i] ? text[i] : ' ');
    }
    StringList lines = text_split(arena, text_trim(arena, text), '\n');
    size_t skipped = lines.count > LAST_WORDS_LINES ? lines.count - LAST_WORDS_LINES : 0;
    StringList last = {.items = lines.items + skipped, .count = lines.count - skipped};
    return strings_join(arena, &last, "\n");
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
    while (launch.program && times.count < count &&
           launcher_run(launcher, &launch, &execution, IGNORED_ERROR) == 0 &&
           !execution.interrupted) {
        LIST_ADD(&scratch, &times, execution.reading.metrics[METRIC_WALL]);
    }
    return stats_sort_for_median(&times);
}
