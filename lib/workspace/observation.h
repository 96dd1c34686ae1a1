/* Has strace watch a build or the untimed executions of one side. */
#ifndef WORKSPACE_OBSERVATION_H
#define WORKSPACE_OBSERVATION_H

#include "measure/executor.h"
#include "workspace/trace.h"

#include <sys/types.h>

/* Whether strace works here, found out when it is first wanted. Zeroed, it is still untried. */
typedef struct {
    bool is_tried;
    const char *program; /* NULL when it does not work */
    const char *problem;
    const char *remedy;
} Strace;

/* The output of one strace. */
typedef struct {
    int fd;
    const char *path;
    const char *folder; /* where its command started */
    off_t bytes_read;
} TraceOutput;

typedef struct {
    Strace *strace;
    Tracer tracer; /* for Executor.tracer */
    Trace trace;
    Trace *commands; /* if it is set, gets the same without the hooks */
    LIST(TraceOutput) outputs;
    const char *gap;       /* why the trace does not show all; NULL when it does */
    bool lacked_privilege; /* which no process can gain in the side's namespace */
} Observation;

void strace_try(Arena *arena, Strace *strace);

Observation *observation_new(Arena *arena, Strace *strace, const View *view);
/* Adds what servers have done since the hooks that started them ended. */
void observation_catch_up(Observation *observation);
void observation_close(Observation *observation);
/* Whether a word of this shell text is a program such as sudo. */
bool text_names_privileged_program(const char *text);

#endif
