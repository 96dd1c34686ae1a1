/* The channel on which a measured program reports regions; docs/profiling.md has the format. */
#ifndef MEASURE_REGIONS_H
#define MEASURE_REGIONS_H

#include "model/run.h"

/* Names the file to which the program appends its lines. */
#define REGIONS_VARIABLE "BENCHBOOK_REGIONS"

/* Adds what one execution wrote to the case, as round `round`. Lines that cannot be used give a
 * warning and never fail the run. */
void regions_add(Arena *arena, Case *item, int32_t round, const char *text, size_t length,
                 WarningList *warnings);
/* The region whose total is on this line; NULL for a loop, and for a line that cannot be used. */
const char *regions_name_in(Arena *arena, const char *line);

#endif
