/* ProfilerOutput an execution with perf or callgrind. Reading the result is left to import/. */
#ifndef MEASURE_PROFILER_H
#define MEASURE_PROFILER_H

#include "base/buffer.h"
#include "base/list.h"

#include <stdbool.h>

typedef enum {
    PROFILER_PERF,
    PROFILER_CALLGRIND,
} ProfilerKind;

extern const char *const profiler_names[2];

typedef struct {
    ProfilerKind kind;
    const char *program;
    const char *event;      /* that perf samples */
    bool user_only;         /* we may not look into the kernel */
    const char *call_graph; /* perf's way of finding callers; NULL for the one that always works */
} Profiler;

/* Tries the profiler out. When it is missing or forbidden, the hint has the fix. */
int profiler_find(Arena *arena, ProfilerKind kind, Profiler *profiler, Error *error);

/* A temporary folder with what one execution recorded. */
typedef struct {
    const char *folder;
    StringList wrapper; /* to put before the command */
} ProfilerOutput;

/* `busy_ns` is the CPU time that the command is known to take, or NaN. */
int profiler_output_start(Arena *arena, const Profiler *profiler, double busy_ns,
                          ProfilerOutput *output, Error *error);
void profiler_output_remove(ProfilerOutput *output);
/* What `perf script` makes of it. The recorded programs must still be in place. */
int profiler_output_perf_script(Arena *arena, const Profiler *profiler,
                                const ProfilerOutput *output, Buffer *text, Error *error);
/* callgrind's files: one or more for each process that was not killed. */
int profiler_output_callgrind_files(Arena *arena, const ProfilerOutput *output, StringList *paths,
                                    Error *error);

#endif
