/* The launcher: starts each measured command and times it. It is a program of its own, using libc
 * alone, because a child inherits its parent's peak memory and pays for its parent's mappings.
 *
 * It sits in a process group of its own and adopts orphans, so that it can end everything that a
 * command started, even after benchbook itself was killed.
 * - SIGINT, SIGTERM, SIGHUP and SIGQUIT are passed on to the child's group; SIGKILL follows.
 * - SIGTSTP stops the child's group, and SIGCONT lets it go on. */
#include "measure/launcher/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    LaunchRequest request;
    int fds[REQUEST_FD_COUNT];
    char *text;
    char **strings; /* program, folder, input, output, arguments, NULL, environment, NULL */
} Job;

enum {
    PROGRAM,
    FOLDER,
    STDIN_PATH,
    STDOUT_PATH,
    FIRST_ARGUMENT,
    GRACE_US = 500000, /* between asking a child to end and killing it */
};

static const int handled_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGALRM, SIGTSTP, SIGCONT};

/* Shared with the signal handler. Signals are blocked except while a child is awaited. */
static volatile sig_atomic_t child_group, asked_to_end, timed_out, interrupted, suspended;

static void set_timer(int64_t microseconds) {
    struct itimerval timer = {.it_value = {microseconds / 1000000, microseconds % 1000000}};
    setitimer(ITIMER_REAL, &timer, NULL);
}

static void on_signal(int number) {
    int saved_errno = errno;
    if (child_group == 0) {
        return;
    }
    if (number == SIGTSTP || number == SIGCONT) {
        suspended = true;
        kill(-child_group, number == SIGTSTP ? SIGSTOP : SIGCONT);
    } else if (asked_to_end) {
        kill(-child_group, SIGKILL);
        kill(child_group, SIGKILL);
    } else {
        asked_to_end = true;
        timed_out = number == SIGALRM;
        interrupted = number != SIGALRM;
        kill(-child_group, number == SIGALRM ? SIGTERM : number);
        kill(-child_group, SIGCONT);
        set_timer(GRACE_US);
    }
    errno = saved_errno;
}

static sigset_t handled_set(void) {
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < sizeof handled_signals / sizeof *handled_signals; i++) {
        sigaddset(&set, handled_signals[i]);
    }
    return set;
}

static void block_signals(bool blocked) {
    sigset_t set = handled_set();
    if (!blocked) {
        sigemptyset(&set);
    }
    sigprocmask(SIG_SETMASK, &set, NULL);
}

static int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* Counts on the next child from its exec onwards. User code only, which needs no privilege. */
static int open_counter(const LaunchRequest *request, uint64_t config) {
    struct perf_event_attr event = {
        .size = sizeof event,
        .type = request->counter_type,
        .config = config,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = 1,
        .inherit = 1,
        .enable_on_exec = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    return (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

/* A filter on system calls may kill whoever asks for a counter, so a child asks first. */
static bool may_ask_for_counters(const LaunchRequest *request) {
    static int status = -1;
    pid_t child = status < 0 ? fork() : -1;
    if (child == 0) {
        prctl(PR_SET_DUMPABLE, 0);
        open_counter(request, request->counter_configs[0][0]);
        _exit(EXIT_SUCCESS);
    }
    if (child > 0) {
        waitpid(child, &status, 0);
    }
    return status == 0;
}

/* One event, on each kind of core. */
typedef struct {
    int fds[MOST_CORE_KINDS];
    uint32_t count; /* 0 unless every kind has it */
} CounterSet;

static CounterSet open_counters(const LaunchRequest *request, int index) {
    CounterSet set = {0};
    for (; set.count < request->core_kinds; set.count++) {
        set.fds[set.count] = open_counter(request, request->counter_configs[set.count][index]);
        if (set.fds[set.count] < 0) {
            while (set.count > 0) {
                close(set.fds[--set.count]);
            }
            break;
        }
    }
    return set;
}

/* Each runs only while the command is on its kind of core. If together they ran for less than the
 * whole time, they had to share the hardware, and give no figure. */
static int64_t close_counters(const CounterSet *set) {
    struct {
        uint64_t count, enabled, running;
    } total = {0}, reading = {0};
    bool whole = true;
    for (uint32_t i = 0; i < set->count; i++) {
        whole &= read(set->fds[i], &reading, sizeof reading) == sizeof reading;
        close(set->fds[i]);
        total.count += reading.count;
        total.running += reading.running;
        total.enabled = reading.enabled > total.enabled ? reading.enabled : total.enabled;
    }
    uint64_t lost_in_moving = set->count > 1 ? total.enabled / 1000 : 0;
    whole &= total.running > 0 && total.running + lost_in_moving >= total.enabled;
    return whole ? (int64_t)total.count : -1;
}

/* Runs in the launcher's memory, between vfork and exec. Returns only the step that failed. */
static LaunchStep become_command(const Job *job, volatile int64_t *started_ns) {
    const LaunchRequest *request = &job->request;
    setpgid(0, 0);
    if ((request->enters_users && setns(job->fds[FD_USER_NAMESPACE], CLONE_NEWUSER) < 0) ||
        (request->enters_mounts && setns(job->fds[FD_MOUNT_NAMESPACE], CLONE_NEWNS) < 0)) {
        return STEP_NAMESPACE;
    }
    if (chdir(job->strings[FOLDER]) < 0) {
        return STEP_FOLDER;
    }
    int input = open(job->strings[STDIN_PATH], O_RDONLY | O_CLOEXEC);
    if (input < 0 || dup2(input, STDIN_FILENO) < 0 ||

        dup2(job->fds[FD_ERRORS], STDERR_FILENO) < 0) {
        return STEP_STDIN;
    }
    const char *path = job->strings[STDOUT_PATH];
    int output =
        *path ? open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666) : job->fds[FD_OUTPUT];
    if (output < 0 || dup2(output, STDOUT_FILENO) < 0) {
        return STEP_STDOUT;
    }
    if (request->has_cpus && sched_setaffinity(0, sizeof request->cpus, &request->cpus) < 0) {
        return STEP_CPUS;
    }
    if (request->has_nice && setpriority(PRIO_PROCESS, 0, request->nice) < 0) {
        return STEP_NICE;
    }
    block_signals(false);
    char **arguments = job->strings + FIRST_ARGUMENT;
    *started_ns = now_ns();
    execve(job->strings[PROGRAM], arguments, arguments + request->argument_count + 1);
    return STEP_EXECUTE;
}

static pid_t start(const Job *job, volatile LaunchReply *reply, volatile int64_t *started_ns) {
    /* The child shares our memory and we wait for its exec; only that lets it start the clock
     * after the fork, with no page tables to copy. */
    pid_t child = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
    if (child == 0) {
        /* NOLINTBEGIN(clang-analyzer-unix.Vfork) */
        reply->failed_step = become_command(job, started_ns);
        reply->cause = errno;
        /* NOLINTEND(clang-analyzer-unix.Vfork) */
        _exit(127);
    }
    if (child < 0) {
        reply->failed_step = STEP_FORK;
        reply->cause = errno;
    }
    return child;
}

static void await(pid_t child, LaunchReply *reply) {
    for (;;) {
        if (wait4(child, &reply->status, WUNTRACED, &reply->usage) < 0) {
            if (errno != EINTR) {
                _exit(EXIT_FAILURE);
            }
        } else if (!WIFSTOPPED(reply->status)) {
            return;
        } else if (WSTOPSIG(reply->status) == SIGTTIN || WSTOPSIG(reply->status) == SIGTTOU) {
            reply->wanted_terminal = true;
            kill(-child, SIGKILL);
        } else {
            suspended = true;
        }
    }
}

/* Collects those that have ended, and says whether any lives on. */
static bool has_living_children(void) {
    pid_t ended = 0;
    while ((ended = waitpid(-1, NULL, WNOHANG)) > 0) {
    }
    return ended == 0;
}

static bool kill_children(void) {
    char path[64];
    char listing[4096] = "";
    snprintf(path, sizeof path, "/proc/self/task/%d/children", (int)getpid());
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool listed = fd >= 0 && read(fd, listing, sizeof listing - 1) >= 0;
    if (fd >= 0) {
        close(fd);
    }
    bool refused = false;
    char *end = NULL;
    /* Each id ends in a space; one that the buffer cut short waits for the next pass. */
    for (char *at = listing; *at; at = end + 1) {
        long pid = strtol(at, &end, 10);
        if (*end != ' ' || pid <= 0) {
            break;
        }
        refused |= kill((pid_t)pid, SIGKILL) < 0 && errno == EPERM;
    }
    return listed && !refused;
}

/* Killing a child hands us its orphans, so this goes on until none is left. */
static void end_leftovers(void) {
    const struct timespec pause = {.tv_nsec = 200000};
    for (int pass = 0; pass < 10000 && has_living_children() && kill_children(); pass++) {
        nanosleep(&pause, NULL);
    }
}

static LaunchReply run(const Job *job) {
    static bool counters_missing;
    const LaunchRequest *request = &job->request;
    LaunchReply reply = {0};
    CounterSet counters[COUNTER_COUNT];
    counters_missing |= request->has_counters && !may_ask_for_counters(request);
    for (int i = 0; i < COUNTER_COUNT; i++) {
        counters[i] = request->has_counters && !counters_missing ? open_counters(request, i)
                                                                 : (CounterSet){0};
    }
    counters_missing |= request->has_counters && counters[0].count == 0 && counters[1].count == 0;
    asked_to_end = timed_out = interrupted = suspended = false;
    volatile int64_t started_ns = 0;
    if (request->timeout_ns > 0) {
        set_timer(request->timeout_ns / 1000 + 1);
    }
    pid_t child = start(job, &reply, &started_ns);
    if (child > 0) {
        child_group = child;
        block_signals(false);
        await(child, &reply);
        reply.wall_ns = now_ns() - started_ns;
        child_group = 0;
    }
    if (request->timeout_ns > 0 || asked_to_end) {
        set_timer(0);
    }
    block_signals(true);
    for (int i = 0; i < COUNTER_COUNT; i++) {
        reply.counters[i] = close_counters(&counters[i]);
    }
    reply.timed_out = timed_out;
    reply.interrupted = interrupted;
    reply.suspended = suspended;
    reply.left_running = child > 0 && has_living_children();
    if (reply.left_running && (asked_to_end || !request->keep_leftovers)) {
        kill(-child, SIGKILL);
    }
    if (reply.left_running && !request->keep_leftovers) {
        end_leftovers();
    }
    return reply;
}

static bool receive(Job *job) {
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(sizeof job->fds)];
    } control;
    struct iovec part = {&job->request, sizeof job->request};
    struct msghdr message = {.msg_iov = &part,
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    if (recvmsg(STDIN_FILENO, &message, MSG_WAITALL | MSG_CMSG_CLOEXEC) != sizeof job->request ||
        !CMSG_FIRSTHDR(&message)) {
        return false;
    }
    memcpy(job->fds, CMSG_DATA(&control.header), sizeof job->fds);
    const LaunchRequest *request = &job->request;
    size_t end_of_arguments = FIRST_ARGUMENT + request->argument_count;
    size_t end = end_of_arguments + 1 + request->variable_count;
    job->text = malloc(request->text_size);
    job->strings = calloc(end + 1, sizeof *job->strings);
    if (!job->text || !job->strings ||
        recv(STDIN_FILENO, job->text, request->text_size, MSG_WAITALL) != request->text_size) {
        return false;
    }
    char *next = job->text;
    for (size_t i = 0; i < end; i++) {
        if (i != end_of_arguments) {
            job->strings[i] = next;
            next += strlen(next) + 1;
        }
    }
    return true;
}

int main(void) {
    block_signals(true);
    struct sigaction action = {.sa_handler = on_signal, .sa_mask = handled_set()};
    for (size_t i = 0; i < sizeof handled_signals / sizeof *handled_signals; i++) {
        sigaction(handled_signals[i], &action, NULL);
    }
    prctl(PR_SET_NAME, "benchbook-timer");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    for (bool connected = true; connected;) {
        Job job = {0};
        connected = receive(&job);
        if (connected) {
            LaunchReply reply = run(&job);
            for (int i = 0; i < REQUEST_FD_COUNT; i++) {
                close(job.fds[i]);
            }
            connected = send(STDIN_FILENO, &reply, sizeof reply, MSG_NOSIGNAL) == sizeof reply;
        }
        free(job.text);
        free(job.strings);
    }
    end_leftovers();
    return EXIT_SUCCESS;
}
