/* Executes cases with their hooks around them. A turn is a stretch of executions of one case on one
 * side: --setup opens it, --cleanup closes it, and what --setup left running ends with it. Failures
 * are ERROR_COMMAND and carry the end of what the command said. Being asked to end (signals.h) is a
 * failure too. */
#ifndef MEASURE_EXECUTOR_H
#define MEASURE_EXECUTOR_H

#include "base/buffer.h"
#include "measure/stage.h"

/* One case on one stage. Zero the rest. */
typedef struct {
    const Stage *stage;
    const PlannedCase *item;
    bool spelt;
    Launch command;
    Launch prepare;
    Launch setup;
    Launch cleanup;
} Turn;

/* Zero all but the first two members. */
typedef struct {
    Arena *arena;
    Ticker ticker;
    Launcher *timer;
    Launcher *helper; /* for hooks, so that their servers are not taken for a command's leftovers */
    bool hooks_left_running;
    Turn *turn;
    bool could_not_start; /* the latest command never ran: its program, say, is not there */
    bool has_regions_file;
    int regions_file;
    Buffer regions; /* what the latest execution reported */
} Executor;

/* Runs the build (`item` is NULL) or one hook, if the definition has it. */
int executor_hook(Executor *executor, const Stage *stage, Setting hook, const PlannedCase *item,
                  Error *error);
/* Executes the turn's command once, and again if it was suspended. This fails when there is no
 * sample; a sample that failed is the caller's to keep, and then to explain. */
int executor_execute(Executor *executor, Turn *turn, OutputSink output, Execution *execution,
                     Error *error);
/* Returns -1, with an error that says how `what` ("sample 3") ended. */
int executor_explain(Executor *executor, const Turn *turn, const char *what,
                     const Execution *execution, Error *error);
int executor_end_turn(Executor *executor, Error *error);
/* Ends the turn, and every process that is left. */
void executor_close(Executor *executor);

#endif
