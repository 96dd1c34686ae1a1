#include "measure/launcher/slices.h"

#include "measure/launcher/processes.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    STOPPING_NS = 20000, /* between looks at a thread that has yet to stop */
};

typedef struct {
    Job job;
    LaunchReply reply;
    pid_t group; /* 0 until it is started */
    bool has_ended;
    bool had_strays; /* at the last look */
    int thread;      /* the one last seen to run */
    int64_t waited_ns;
} SlicedCommand;

typedef struct {
    SlicedCommand *commands;
    uint32_t count;
    Groups groups; /* of those that were started */
    bool has_stalled;
    int ending; /* the signal that ends them all, or 0 */
    bool interrupted;
    bool suspended;
} Round;

static bool is_alive(const SlicedCommand *command) {
    return command->group > 0 && !command->has_ended;
}

static void collect(SlicedCommand *command) {
    LaunchReply *reply = &command->reply;
    pid_t changed = wait4(command->group, &reply->status, WNOHANG | WUNTRACED, &reply->usage);
    bool is_stopped = changed > 0 && WIFSTOPPED(reply->status);
    if (is_stopped && (WSTOPSIG(reply->status) == SIGTTIN || WSTOPSIG(reply->status) == SIGTTOU)) {
        reply->wanted_terminal = true;
        kill(-command->group, SIGKILL);
    }
    command->has_ended = changed != 0 && !is_stopped;
}

/* Signals stay blocked, and are taken here. */
static int next_signal(const int64_t *deadline_ns) {
    sigset_t set = handled_set();
    sigaddset(&set, SIGCHLD);
    int64_t left = deadline_ns ? *deadline_ns - now_ns() : 0;
    struct timespec span = {left > 0 ? left / 1000000000 : 0, left > 0 ? left % 1000000000 : 0};
    return sigtimedwait(&set, NULL, deadline_ns ? &span : NULL);
}

static void heed(Round *round, const SlicedCommand *current, int number) {
    if (number == SIGTSTP) {
        kill(-current->group, SIGSTOP);
        while (number < 0 || number == SIGTSTP || number == SIGCHLD) {
            number = next_signal(NULL);
        }
        kill(-current->group, SIGCONT);
    }
    if (number == SIGCONT) {
        round->suspended = true;
    } else if (number > 0 && number != SIGCHLD) {
        round->ending = number;
        round->interrupted = true;
    }
}

/* False if the command or the round ends meanwhile. */
static bool let_run(Round *round, SlicedCommand *command, int64_t until_ns) {
    for (int number = SIGCHLD; number > 0 && !round->ending;) {
        collect(command);
        if (command->has_ended) {
            return false;
        }
        number = next_signal(&until_ns);
        heed(round, command, number);
    }
    return !round->ending;
}

static bool is_working(SlicedCommand *command) {
    if (!thread_is_running(command->thread, command->group)) {
        if (command->thread >= 0) {
            close(command->thread);
        }
        command->thread = find_running_thread(command->group);
    }
    return command->thread >= 0;
}

/* Gives the last moment at which it was seen to run: a long system call goes on to its end. */
static int64_t stop(const SlicedCommand *command) {
    kill(-command->group, SIGSTOP);
    int64_t asked_ns = now_ns();
    int64_t seen_ns = asked_ns;
    sched_yield(); /* mostly enough, and a CPU that goes idle comes back cold */
    while (thread_is_running(command->thread, command->group) &&
           seen_ns - asked_ns < command->job.request.patience_ns) {
        seen_ns = now_ns();
        nanosleep(&(struct timespec){.tv_nsec = STOPPING_NS}, NULL);
    }
    return seen_ns;
}

/* A stop that meets a process as it leaves the group holds it outside, so strays are continued. */
static bool has_strays(const Round *round, SlicedCommand *command) {
    command->had_strays = signal_strays(&round->groups, command->group, SIGCONT);
    return command->had_strays && !command->reply.stalled;
}

/* False if it keeps the turn, since a stray of its own would work on for free. Only a look after
 * the stop can rule that out. */
static bool end_turn(const Round *round, SlicedCommand *command, int64_t began_ns) {
    if (command->had_strays && has_strays(round, command)) {
        return false;
    }
    int64_t stopped_ns = stop(command);
    if (has_strays(round, command)) {
        kill(-command->group, SIGCONT);
        return false;
    }
    command->reply.wall_ns += stopped_ns - began_ns;
    return true;
}

/* What it left must not run in the others' turns. After a stall, a stray may be another's. */
static void end_what_is_left(const Round *round, const SlicedCommand *command) {
    kill(-command->group, SIGKILL);
    if (!round->has_stalled) {
        signal_strays(&round->groups, command->group, SIGKILL);
    }
}

static int64_t longest_time(const Round *round) {
    int64_t longest_ns = 0;
    for (const SlicedCommand *each = round->commands; each < round->commands + round->count;
         each++) {
        if (is_alive(each) && each->reply.wall_ns > longest_ns) {
            longest_ns = each->reply.wall_ns;
        }
    }
    return longest_ns;
}

/* The kernel may wake us late, and always in the same side's turn. One that has fallen behind keeps
 * the turn, or it would meet the machine's noise at another point of its work. */
static void take_turn(Round *round, SlicedCommand *command) {
    const LaunchRequest *request = &command->job.request;
    LaunchReply *reply = &command->reply;
    volatile int64_t began_ns = now_ns();
    if (command->group > 0) {
        kill(-command->group, SIGCONT);
    } else {
        command->group = job_start(&command->job, reply, &began_ns);
        round->groups.items[round->groups.count++] = command->group;
    }
    if (reply->failed_step != STEP_NONE) {
        round->ending = SIGTERM;
        return;
    }
    while (let_run(round, command, now_ns() + request->turn_ns)) {
        int64_t spent_ns = reply->wall_ns + now_ns() - began_ns;
        if (request->timeout_ns > 0 && !round->suspended && spent_ns > request->timeout_ns) {
            reply->timed_out = true;
            round->ending = SIGTERM;
            return;
        }
        if (!is_working(command) && !reply->stalled) {
            command->waited_ns += request->turn_ns;
            reply->waited = true;
            reply->stalled = command->waited_ns > request->patience_ns;
            round->has_stalled |= reply->stalled;
        } else if ((reply->stalled || spent_ns + request->turn_ns / 2 >= longest_time(round)) &&
                   end_turn(round, command, began_ns)) {
            return;
        }
    }
    reply->wall_ns += now_ns() - began_ns;
    if (command->has_ended) {
        end_what_is_left(round, command);
    }
}

/* Says whether any was alive to get it. */
static bool signal_all(const Round *round, int number) {
    bool any = false;
    for (SlicedCommand *each = round->commands; each < round->commands + round->count; each++) {
        if (is_alive(each)) {
            kill(-each->group, number);
            kill(each->group, number == SIGKILL ? SIGKILL : 0); /* if it has left its group */
            any = true;
        }
    }
    return any;
}

static void end_all(const Round *round) {
    int64_t deadline_ns = now_ns() + GRACE_US * 1000LL;
    signal_all(round, round->ending);
    for (int number = SIGCONT; signal_all(round, number);) {
        bool is_late = next_signal(number == SIGKILL ? NULL : &deadline_ns) != SIGCHLD;
        number = is_late ? SIGKILL : number;
        for (SlicedCommand *each = round->commands; each < round->commands + round->count; each++) {
            if (is_alive(each)) {
                collect(each);
            }
        }
    }
}

static void take_turns(Round *round) {
    for (uint32_t left = round->count, i = 0; left > 0 && !round->ending;
         i = (i + 1) % round->count) {
        SlicedCommand *command = &round->commands[i];
        if (!command->has_ended) {
            take_turn(round, command);
            left -= command->has_ended;
        }
    }
    end_all(round);
}

/* On the commands' one CPU, a turn is handed over without waking another. */
static void run(Round *round) {
    const LaunchRequest *request = &round->commands->job.request;
    cpu_set_t own_cpus;
    bool joins = request->has_cpus && CPU_COUNT(&request->cpus) == 1 &&
                 sched_getaffinity(0, sizeof own_cpus, &own_cpus) == 0 &&
                 sched_setaffinity(0, sizeof request->cpus, &request->cpus) == 0;
    sigset_t blocked = handled_set();
    sigaddset(&blocked, SIGCHLD);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    sigaction(SIGCHLD, &(struct sigaction){.sa_flags = SA_NOCLDSTOP}, NULL);
    take_turns(round);
    end_leftovers();
    if (joins) {
        sched_setaffinity(0, sizeof own_cpus, &own_cpus);
    }
}

bool slices_serve(const Job *first) {
    uint32_t count = first->request.sides;
    Round round = {calloc(count, sizeof(SlicedCommand)), count, {calloc(count, sizeof(pid_t))}};
    bool connected = round.commands && round.groups.items;
    for (uint32_t i = 0; connected && i < round.count; i++) {
        round.commands[i] = (SlicedCommand){*first, {.counters = {-1, -1}}, .thread = -1};
        connected = i == 0 || job_receive(&round.commands[i].job);
    }
    if (connected) {
        run(&round);
    }
    for (uint32_t i = 0; connected && i < round.count; i++) {
        SlicedCommand *command = &round.commands[i];
        command->reply.interrupted = round.interrupted;
        command->reply.suspended = round.suspended;
        if (command->thread >= 0) {
            close(command->thread);
        }
        connected = job_answer(&command->job, &command->reply);
    }
    free(round.groups.items);
    free(round.commands);
    return connected;
}
