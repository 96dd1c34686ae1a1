/* A live system's figures depend on those before them, so a million say far less than a million
 * samples would. The means of long stretches are nearly independent, and can serve as samples. */
#ifndef STATS_STRETCHES_H
#define STATS_STRETCHES_H

#include "stats/running.h"

#include <stdbool.h>

typedef struct {
    NumberList means;
    bool wanders; /* even the longest stretches depend on one another */
} Stretches;

/* 32, 16 or 8: the most that are independent and hold 100 values each. Failing that, 5. */
Stretches stretches_choose(Arena *arena, const Running *running);

#endif
