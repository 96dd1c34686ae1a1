/* The processes below the launcher, as /proc shows them. */
#ifndef MEASURE_LAUNCHER_PROCESSES_H
#define MEASURE_LAUNCHER_PROCESSES_H

#include <stdbool.h>
#include <sys/types.h>

/* Collects those that have ended, and says whether any lives on. */
bool has_living_children(void);
void end_leftovers(void);

/* A thread is held as a descriptor. Whether it runs, or could, and is in this process group. */
bool thread_is_running(int thread, pid_t group);
/* Such a thread of the group's leader or its descendants, or -1. */
int find_running_thread(pid_t group);

typedef struct {
    pid_t *items;
    size_t count;
} Groups;

/* A stray lives below the launcher, but in none of the groups, so their signals miss it. Signals
 * those that are orphans or descend from the leader of `latest`, and says whether there is any. */
bool signal_strays(const Groups *groups, pid_t latest, int number);

#endif
