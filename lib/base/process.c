#include "base/process.h"

#include "base/file.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static bool names_variable(const char *entry, const char *name, size_t length) {
    return strncmp(entry, name, length) == 0 && entry[length] == '=';
}

static void apply_change(Arena *arena, StringList *environment, const char *change) {
    size_t length = strcspn(change, "=");
    size_t kept = 0;
    EACH (entry, environment) {
        if (!names_variable(*entry, change, length)) {
            environment->items[kept++] = *entry;
        }
    }
    environment->count = kept;
    if (change[length] == '=') {
        LIST_ADD(arena, environment, change);
    }
}

StringList environment_with(Arena *arena, const StringList *environment, const char *change) {
    StringList changed = {0};
    LIST_ADD_ALL(arena, &changed, environment);
    apply_change(arena, &changed, change);
    return changed;
}

StringList process_environment(Arena *arena, const StringList *changes) {
    StringList environment = {0};
    strings_add_words(arena, &environment, (const char *const *)environ);
    EACH (change, changes) {
        apply_change(arena, &environment, *change);
    }
    return environment;
}

const char *environment_value(const StringList *environment, const char *name) {
    size_t length = strlen(name);
    const char *value = NULL;
    EACH (entry, environment) {
        value = names_variable(*entry, name, length) ? *entry + length + 1 : value;
    }
    return value;
}

enum {
    STREAM_COUNT = 3
};

typedef struct {
    int ours[STREAM_COUNT];
    int theirs[STREAM_COUNT];
} Streams;

static void streams_close(Streams *streams) {
    for (int i = 0; i < STREAM_COUNT; i++) {
        fd_close(&streams->ours[i]);
        fd_close(&streams->theirs[i]);
    }
}

/* Input goes through a socket, which can be written without risk of SIGPIPE. */
static int streams_open(Streams *streams) {
    for (int i = 0; i < STREAM_COUNT; i++) {
        int ends[2];
        if (i == STDIN_FILENO) {
            TRY(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends));
        } else {
            TRY(pipe2(ends, O_CLOEXEC));
        }
        streams->ours[i] = ends[0];
        streams->theirs[i] = ends[1];
    }
    return 0;
}

static int spawn(const Process *process, const Streams *streams, pid_t *pid) {
    SCOPED_ARENA(scratch);
    StringList environment = process_environment(&scratch, &process->environment);
    LIST_ADD(&scratch, &environment, NULL);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAM_COUNT; i++) {
        posix_spawn_file_actions_adddup2(&actions, streams->theirs[i], i);
    }
    if (process->folder) {
        posix_spawn_file_actions_addchdir_np(&actions, process->folder);
    }
    errno = posix_spawnp(pid, process->argv[0], &actions, NULL, (char *const *)process->argv,
                         (char *const *)environment.items);
    int result = errno == 0 ? 0 : -1;
    posix_spawn_file_actions_destroy(&actions);
    return result;
}

static void collect(int *fd, Buffer *into) {
    char chunk[1 << 16];
    ssize_t length = fd_read(*fd, chunk, sizeof chunk);
    if (length <= 0) {
        fd_close(fd);
    } else if (into) {
        buffer_add(into, chunk, (size_t)length);
    }
}

static void exchange(const Process *process, int fds[STREAM_COUNT]) {
    size_t unsent = process->input ? process->input->length : 0;
    while (fds[1] >= 0 || fds[2] >= 0) {
        if (unsent == 0) {
            fd_close(&fds[0]);
        }
        struct pollfd ready[] = {{fds[0], POLLOUT, 0}, {fds[1], POLLIN, 0}, {fds[2], POLLIN, 0}};
        if (poll(ready, STREAM_COUNT, -1) < 0) {
            continue;
        }
        if (unsent > 0 && ready[0].revents) {
            ssize_t sent = send(fds[0], process->input->data + process->input->length - unsent,
                                unsent, MSG_NOSIGNAL | MSG_DONTWAIT);
            unsent -= sent >= 0 ? (size_t)sent : errno == EAGAIN ? 0 : unsent;
        }
        for (int i = 1; i < STREAM_COUNT; i++) {
            if (ready[i].revents) {
                collect(&fds[i], i == STDOUT_FILENO ? process->output : process->errors);
            }
        }
    }
    fd_close(&fds[0]);
}

int process_run(const Process *process, int *status, Error *error) {
    CLEANUP(streams_close) Streams streams = {{-1, -1, -1}, {-1, -1, -1}};
    pid_t pid = 0;
    if (streams_open(&streams) < 0 || spawn(process, &streams, &pid) < 0) {
        return FAIL_ERRNO(error, "cannot run %s", process->argv[0]);
    }
    for (int i = 0; i < STREAM_COUNT; i++) {
        fd_close(&streams.theirs[i]);
    }
    exchange(process, streams.ours);
    int ending = 0;
    while (waitpid(pid, &ending, 0) < 0) {
        if (errno != EINTR) {
            return FAIL_ERRNO(error, "cannot wait for %s", process->argv[0]);
        }
    }
    *status = WIFEXITED(ending) ? WEXITSTATUS(ending) : 128 + WTERMSIG(ending);
    return 0;
}

static int conversation_start(Conversation *conversation, const Process *process) {
    CLEANUP(streams_close) Streams streams = {{-1, -1, -1}, {-1, -1, -1}};
    pid_t pid = 0;
    TRY(streams_open(&streams));
    fd_close(&streams.theirs[STDERR_FILENO]);
    TRY(streams.theirs[STDERR_FILENO] = open("/dev/null", O_WRONLY | O_CLOEXEC));
    TRY(spawn(process, &streams, &pid));
    *conversation = (Conversation){pid, streams.ours[STDIN_FILENO], streams.ours[STDOUT_FILENO]};
    streams.ours[STDIN_FILENO] = streams.ours[STDOUT_FILENO] = -1;
    return 0;
}

static bool ends_in_line(const Buffer *text, size_t start, const char *line) {
    size_t at = text->length - strlen(line);
    return text->length - start >= strlen(line) && (at == start || text->data[at - 1] == '\n') &&
           text_equal(text->data + at, line);
}

int conversation_ask(Conversation *conversation, const Process *process, const char *last_line,
                     Error *error) {
    if (!conversation->pid && conversation_start(conversation, process) < 0) {
        return FAIL_ERRNO(error, "cannot run %s", process->argv[0]);
    }
    Buffer *answer = process->output;
    size_t start = answer->length;
    send(conversation->questions, process->input->data, process->input->length, MSG_NOSIGNAL);
    while (!ends_in_line(answer, start, last_line)) {
        collect(&conversation->answers, answer);
        if (conversation->answers < 0) {
            conversation_end(conversation);
            return FAIL(error, ERROR_SYSTEM, "%s ended without an answer", process->argv[0]);
        }
    }
    buffer_truncate(answer, answer->length - strlen(last_line));
    return 0;
}

void conversation_end(Conversation *conversation) {
    if (conversation->pid) {
        /* Unlike close, this reaches the program even when a fork holds a copy of the socket. */
        shutdown(conversation->questions, SHUT_WR);
        fd_close(&conversation->questions);
        fd_close(&conversation->answers);
        waitpid(conversation->pid, NULL, 0);
        conversation->pid = 0;
    }
}
