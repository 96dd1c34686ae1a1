#include "measure/signals.h"

#include <errno.h>
#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t first_signal, signal_count, busy_launcher;

static void handle(int number, void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART | SA_NODEFER};
    sigaction(number, &action, NULL);
}

static void on_ending(int number) {
    first_signal = first_signal ? first_signal : number;
    signal_count++;
}

static void tell_launcher(int number) {
    if (busy_launcher) {
        kill(busy_launcher, number);
    }
}

static void on_suspend(int number) {
    int saved_errno = errno;
    tell_launcher(SIGTSTP);
    handle(number, SIG_DFL);
    raise(number);
    handle(number, on_suspend);
    tell_launcher(SIGCONT);
    errno = saved_errno;
}

void signals_catch(void) {
    handle(SIGINT, on_ending);
    handle(SIGTERM, on_ending);
    handle(SIGQUIT, on_ending);
    handle(SIGTSTP, on_suspend);
    /* Under nohup a hang-up stays ignored. */
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) {
        handle(SIGHUP, on_ending);
    }
}

int signals_caught(void) {
    return first_signal;
}

int signals_count(void) {
    return signal_count;
}

void signals_set_busy_launcher(pid_t launcher) {
    busy_launcher = launcher;
}
