/* Which hardware events this machine counts cycles and instructions by. */
#ifndef MEASURE_COUNTERS_H
#define MEASURE_COUNTERS_H

#include <stdint.h>

/* Two events by perf_event_open's numbers, stored as a sample's cycles and instructions. A hybrid
 * CPU has them once for each kind of core, and they are added up. */
typedef struct {
    uint32_t type;
    uint32_t core_kinds;
    uint64_t configs[3][2];
} Counters;

/* `sources` is the kernel's folder of event sources. */
Counters counters_found_in(const char *sources);
const Counters *hardware_counters(void);

#endif
