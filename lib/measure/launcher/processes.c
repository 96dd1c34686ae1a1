#include "measure/launcher/processes.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    LISTING_SIZE = 2048,
    MOST_GENERATIONS = 32,
};

static int open_of_thread(pid_t process, pid_t thread, const char *name) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", (int)process, (int)thread, name);
    return open(path, O_RDONLY | O_CLOEXEC);
}

static bool list_children(pid_t process, pid_t thread, char listing[LISTING_SIZE]) {
    int fd = open_of_thread(process, thread, "children");
    ssize_t length = fd < 0 ? -1 : read(fd, listing, LISTING_SIZE - 1);
    if (fd >= 0) {
        close(fd);
    }
    listing[length > 0 ? length : 0] = '\0';
    return length >= 0;
}

/* 0 at the end. Each id ends in a space; one that the buffer cut short is left out. */
static pid_t next_child(char **at) {
    long pid = strtol(*at, at, 10);
    return **at == ' ' && pid > 0 ? (pid_t)pid : 0;
}

bool has_living_children(void) {
    pid_t ended = 0;
    while ((ended = waitpid(-1, NULL, WNOHANG)) > 0) {
    }
    return ended == 0;
}

static bool kill_children(void) {
    char listing[LISTING_SIZE];
    bool listed = list_children(getpid(), getpid(), listing);
    bool refused = false;
    char *at = listing;
    for (pid_t child = 0; (child = next_child(&at));) {
        refused |= kill(child, SIGKILL) < 0 && errno == EPERM;
    }
    return listed && !refused;
}

/* Killing a child hands us its orphans, so this goes on until none is left. */
void end_leftovers(void) {
    const struct timespec pause = {.tv_nsec = 200000};
    for (int pass = 0; pass < 10000 && has_living_children() && kill_children(); pass++) {
        nanosleep(&pause, NULL);
    }
}

/* The kernel's letter for the thread's state, or 0 if it is gone. */
static char read_state(int thread, pid_t *group) {
    char text[128]; /* PID (NAME) STATE PARENT GROUP, and numbers */
    ssize_t length = thread < 0 ? -1 : pread(thread, text, sizeof text - 1, 0);
    text[length > 0 ? length : 0] = '\0';
    const char *name_end = strrchr(text, ')');
    const char *parent_end = name_end && strlen(name_end) > 4 ? strchr(name_end + 4, ' ') : NULL;
    if (!parent_end) {
        return 0;
    }
    *group = (pid_t)strtol(parent_end, NULL, 10);
    return name_end[2];
}

bool thread_is_running(int thread, pid_t group) {
    pid_t own_group = 0;
    return read_state(thread, &own_group) == 'R' && own_group == group;
}

/* Gives true to end the walk. */
typedef bool ThreadVisitor(pid_t process, pid_t thread, void *context);

/* Visits each thread of a process and of its descendants. Children are listed first, since a visit
 * may end their parent. */
static bool walk(pid_t process, int generation, ThreadVisitor *visit, void *context) {
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", (int)process);
    DIR *threads = generation <= MOST_GENERATIONS ? opendir(path) : NULL;
    bool is_done = false;
    for (const struct dirent *entry = NULL; threads && !is_done && (entry = readdir(threads));) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        char listing[LISTING_SIZE] = "";
        if (thread > 0) {
            list_children(process, thread, listing);
            is_done = visit(process, thread, context);
        }
        char *at = listing;
        for (pid_t child = 0; !is_done && (child = next_child(&at));) {
            is_done = walk(child, generation + 1, visit, context);
        }
    }
    if (threads) {
        closedir(threads);
    }
    return is_done;
}

typedef struct {
    pid_t group;
    int found;
} ThreadSearch;

static bool hold_if_running(pid_t process, pid_t thread, void *context) {
    ThreadSearch *search = context;
    int held = open_of_thread(process, thread, "stat");
    if (thread_is_running(held, search->group)) {
        search->found = held;
    } else if (held >= 0) {
        close(held);
    }
    return search->found >= 0;
}

int find_running_thread(pid_t group) {
    ThreadSearch search = {group, -1};
    walk(group, 0, hold_if_running, &search);
    return search.found;
}

static bool is_among(const Groups *groups, pid_t group) {
    for (size_t i = 0; i < groups->count; i++) {
        if (groups->items[i] == group) {
            return true;
        }
    }
    return false;
}

typedef struct {
    const Groups *groups;
    int number;
    bool found;
} StraySearch;

static bool signal_if_stray(pid_t process, pid_t thread, void *context) {
    StraySearch *search = context;
    pid_t group = getpgid(process);
    int held = is_among(search->groups, group) ? -1 : open_of_thread(process, thread, "stat");
    if (held >= 0) {
        char state = read_state(held, &group);
        close(held);
        if (state && state != 'Z') {
            kill(process, search->number);
            search->found = true;
        }
    }
    return false;
}

bool signal_strays(const Groups *groups, pid_t latest, int number) {
    StraySearch search = {groups, number, false};
    walk(latest, 0, signal_if_stray, &search);
    char orphans[LISTING_SIZE];
    list_children(getpid(), getpid(), orphans);
    char *at = orphans;
    for (pid_t child = 0; (child = next_child(&at));) {
        if (!is_among(groups, child)) {
            walk(child, 0, signal_if_stray, &search);
        }
    }
    return search.found;
}
