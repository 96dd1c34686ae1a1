#include "measure/launcher/job.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum {
    PROGRAM,
    FOLDER,
    STDIN_PATH,
    STDOUT_PATH,
    FIRST_ARGUMENT,
};

static const int handled_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGALRM, SIGTSTP, SIGCONT};

sigset_t handled_set(void) {
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < sizeof handled_signals / sizeof *handled_signals; i++) {
        sigaddset(&set, handled_signals[i]);
    }
    return set;
}

void block_signals(bool blocked) {
    sigset_t set = handled_set();
    if (!blocked) {
        sigemptyset(&set);
    }
    sigprocmask(SIG_SETMASK, &set, NULL);
}

int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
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
    if (request->turn_ns > 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* or it might be left stopped */
    }
    block_signals(false);
    char **arguments = job->strings + FIRST_ARGUMENT;
    *started_ns = now_ns();
    execve(job->strings[PROGRAM], arguments, arguments + request->argument_count + 1);
    return STEP_EXECUTE;
}

pid_t job_start(const Job *job, volatile LaunchReply *reply, volatile int64_t *started_ns) {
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

bool job_receive(Job *job) {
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

bool job_answer(Job *job, const LaunchReply *reply) {
    for (int i = 0; i < REQUEST_FD_COUNT; i++) {
        close(job->fds[i]);
    }
    free(job->text);
    free(job->strings);
    return send(STDIN_FILENO, reply, sizeof *reply, MSG_NOSIGNAL) == sizeof *reply;
}
