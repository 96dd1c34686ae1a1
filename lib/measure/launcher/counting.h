/* The hardware's counts of one execution. */
#ifndef MEASURE_LAUNCHER_COUNTING_H
#define MEASURE_LAUNCHER_COUNTING_H

#include "measure/launcher/protocol.h"

/* One event, on each kind of core. */
typedef struct {
    int fds[MOST_CORE_KINDS];
    uint32_t count; /* 0 unless every kind has it */
} CounterSet;

/* They count on the next child. */
void counting_start(const LaunchRequest *request, CounterSet counters[COUNTER_COUNT]);
void counting_end(const CounterSet counters[COUNTER_COUNT], LaunchReply *reply);

#endif
