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

bool thread_is_running(int thread, pid_t group) {
    char text[128]; /* PID (NAME) STATE PARENT GROUP, and numbers */
    ssize_t length = thread < 0 ? -1 : pread(thread, text, sizeof text - 1, 0);
    text[length > 0 ? length : 0] = '\0';
    const char *state = strrchr(text, ')');
    const char *of_group = state && strncmp(state, ") R ", 4) == 0 ? strchr(state + 4, ' ') : NULL;
    return of_group && strtol(of_group, NULL, 10) == group;
}

static int find_in_process(pid_t process, pid_t group, int generation);

static int find_in_thread(pid_t process, pid_t thread, pid_t group, int generation) {
    int found = open_of_thread(process, thread, "stat");
    if (found < 0 || thread_is_running(found, group)) {
        return found;
    }
    close(found);
    found = -1;
    char listing[LISTING_SIZE];
    list_children(process, thread, listing);
    char *at = listing;
    for (pid_t child = 0;
         found < 0 && generation < MOST_GENERATIONS && (child = next_child(&at));) {
        found = find_in_process(child, group, generation + 1);
    }
    return found;
}

static int find_in_process(pid_t process, pid_t group, int generation) {
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", (int)process);
    DIR *threads = opendir(path);
    int found = -1;
    for (const struct dirent *entry = NULL; threads && found < 0 && (entry = readdir(threads));) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        found = thread > 0 ? find_in_thread(process, thread, group, generation) : -1;
    }
    if (threads) {
        closedir(threads);
    }
    return found;
}

int find_running_thread(pid_t group) {
    return find_in_process(group, group, 0);
}
