/* Executes a case, and takes what the launcher does not: figures in the output, sizes of results,
 * and a simulated count. Failures are for the caller to blame on the side. */
#ifndef SESSION_READINGS_H
#define SESSION_READINGS_H

#include "workspace/side.h"

/* For no sample: the figures of --metric must be there, and are dropped. */
int readings_try(Executor *executor, Side *side, size_t case_index, OutputSink sink,
                 Execution *execution, Error *error);
/* For the case's next sample, under whose round it gets them. `valgrind` is NULL unless
 * instructions are simulated. */
int readings_take(Executor *executor, const char *valgrind, Side *side, size_t case_index,
                  Execution *execution, Error *error);

/* The ordinary file that --stdout has the case write, or NULL. */
const char *readings_stdout_file(Arena *arena, const Side *side, size_t case_index);
int readings_pour(const char *path, OutputSink sink, Error *error);

#endif
