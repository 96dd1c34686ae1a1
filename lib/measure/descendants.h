/* All the processes below one of our launchers, which adopts their orphans: a server. */
#ifndef MEASURE_DESCENDANTS_H
#define MEASURE_DESCENDANTS_H

#include "base/list.h"
#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    double cpu_ns;    /* so far, with that of children that have ended */
    double rss_bytes; /* the sum of the processes' peaks */
    bool is_alive;
    int status; /* as from wait4, of the last that ended; -1 when none is known to have */
} Descendants;

/* With `restarts_peak`, each one's peak memory starts again from what it holds now. */
Descendants descendants_look(pid_t launcher, bool restarts_peak);
void descendants_signal(pid_t launcher, int number);
/* Kills those of them that trace others, which then go on untraced. */
void descendants_end_tracers(pid_t launcher);

#endif
