/* The launcher: starts each measured command and times it. It is a program of its own, using libc
 * alone, because a child inherits its parent's peak memory and pays for its parent's mappings.
 *
 * It sits in a process group of its own and adopts orphans, so that it can end everything that a
 * command started, even after benchbook itself was killed.
 * - SIGINT, SIGTERM, SIGHUP and SIGQUIT are passed on to the child's group; SIGKILL follows.
 * - SIGTSTP stops the child's group, and SIGCONT lets it go on. */
#include "measure/launcher/counting.h"
#include "measure/launcher/processes.h"
#include "measure/launcher/slices.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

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

static LaunchReply run(const Job *job) {
    const LaunchRequest *request = &job->request;
    LaunchReply reply = {0};
    CounterSet counters[COUNTER_COUNT];
    counting_start(request, counters);
    asked_to_end = timed_out = interrupted = suspended = false;
    volatile int64_t started_ns = 0;
    if (request->timeout_ns > 0) {
        set_timer(request->timeout_ns / 1000 + 1);
    }
    pid_t child = job_start(job, &reply, &started_ns);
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
    counting_end(counters, &reply);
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

int main(void) {
    block_signals(true);
    struct sigaction action = {.sa_handler = on_signal, .sa_mask = handled_set()};
    for (int number = 1; number < SIGSYS; number++) {
        if (sigismember(&action.sa_mask, number)) {
            sigaction(number, &action, NULL);
        }
    }
    prctl(PR_SET_NAME, "benchbook-timer");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    Job job;
    for (bool connected = true; connected && job_receive(&job);) {
        if (job.request.turn_ns > 0) {
            connected = slices_serve(&job);
        } else {
            LaunchReply reply = run(&job);
            connected = job_answer(&job, &reply);
        }
    }
    end_leftovers();
    return EXIT_SUCCESS;
}
