/* Executes and times commands through the launcher program (launcher/main.c). A command's standard
 * input is never the terminal, and nothing that it starts outlives its Launcher. */
#ifndef MEASURE_LAUNCHER_H
#define MEASURE_LAUNCHER_H

#include "measure/launch.h"

#include <sys/types.h>

typedef struct Launcher Launcher;

enum {
    MOST_SLICED_SIDES = 32
};

int launcher_start(Launcher **launcher, Error *error);
void launcher_stop(Launcher **launcher);
/* Fails only when the command could not be started; how it ended is in `execution`. */
int launcher_run(Launcher *launcher, const Launch *launch, Execution *execution, Error *error);
/* The same for commands that take turns, in this order, and whose output nobody takes. When one
 * times out, the others are ended with it. */
int launcher_run_sliced(Launcher *launcher, const Launch *launches, Slices slices,
                        Execution *executions, Error *error);
/* Which of those counts as the latest command. */
void launcher_choose_speaker(Launcher *launcher, size_t place);
/* The last lines that the latest command wrote to standard error, or "". */
const char *launcher_last_words(const Launcher *launcher, Arena *arena);
/* Brings those up to date with what the latest hook has left running. */
void launcher_read_hook_log(Launcher *launcher);
pid_t launcher_pid(const Launcher *launcher);
/* A program that does nothing; `program` is NULL without one. */
Launch launcher_idle_launch(Arena *arena);
/* The median time of that program, over `count` executions; NaN without one. */
double launcher_floor_ns(Launcher *launcher, size_t count);

#endif
