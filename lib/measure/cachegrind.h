/* Instructions counted by Valgrind's simulator, for machines that have no hardware counters. */
#ifndef MEASURE_CACHEGRIND_H
#define MEASURE_CACHEGRIND_H

#include "measure/executor.h"

/* NULL where Valgrind is missing. */
const char *cachegrind_program(Arena *arena);
/* NULL where the hardware counts instructions. Fails if it does not, and Valgrind is missing. */
int cachegrind_find_if_needed(Arena *arena, const char **valgrind, Error *error);
/* Executes the turn's command once under it, and adds up the counts of all its processes. The first
 * time that it is seen to fork or exec, it is executed once more. */
int cachegrind_count(Executor *executor, const char *valgrind, Turn *turn, double *instructions,
                     Error *error);

#endif
