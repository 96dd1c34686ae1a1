/* Executes cases with their hooks around them. A turn is a stretch of executions of one case on one
 * side: --setup opens it, --cleanup closes it, and what --setup left running ends with it. Failures
 * are ERROR_COMMAND and carry the end of what the command said. Being asked to end (signals.h) is a
 * failure too. */
#ifndef MEASURE_EXECUTOR_H
#define MEASURE_EXECUTOR_H

#include "base/buffer.h"
#include "measure/launcher.h"
#include "measure/plan.h"

/* One case on one side. A hook that the definition lacks has no `program`; the command gets its own
 * when it is first executed. */
typedef struct {
    const Plan *plan;
    const PlannedCase *item;
    Launch command;
    Launch prepare;
    Launch setup;
    Launch cleanup;
    int regions_file;
    Launcher *server;     /* below which the side's server runs; NULL without one */
    bool starts_programs; /* a simulator has seen the command fork or exec */
} Turn;

enum {
    TRACER_REPEAT = 1
};

/* Puts a tracer before what is launched. */
typedef struct {
    void *context;
    /* False when it leaves the launch as it is. */
    bool (*wrap)(void *context, Launch *launch);
    /* After a wrapped one. TRACER_REPEAT has it launched again, untraced. */
    int (*unwrap)(void *context, const Launch *launch, const Execution *execution, Error *error);
    bool with_hooks;
    bool is_for_build;
} Tracer;

/* Where the commands of one view report their regions. */
typedef struct {
    const Namespace *namespace;
    const char *path;
    int fd;
} RegionsFile;

/* Zero all but the first two members. */
typedef struct {
    Arena *arena;
    Ticker ticker;
    const Tracer *tracer; /* never set while a sample is timed */
    Launcher *timer;
    Launcher *helper; /* for hooks, so that their servers are not taken for a command's leftovers */
    bool hooks_left_running;
    Turn *turn;
    size_t round;           /* for $BENCHBOOK_ROUND: from 1, and 0 in a warm-up */
    size_t turn_round;      /* of the turn's latest execution */
    bool could_not_start;   /* the latest command never ran: its program, say, is not there */
    bool figure_is_missing; /* from its output, or unreadable */
    LIST(RegionsFile) regions_files;
    Buffer *overheard; /* when set, gets the start of the output as well; never while timing */
    Buffer regions;    /* what the latest execution reported */
} Executor;

/* Where we find the file that the launch's processes see under this name. */
const char *launch_locate(Arena *arena, const Launch *launch, const char *name);
/* The executable that they would find for this name, as they see it; or NULL. */
const char *launch_search(Arena *arena, const Launch *launch, const char *name);
/* Sets `program` from the first argument; ERROR_COMMAND when it is not there. */
int launch_find_program(Arena *arena, Launch *launch, Error *error);

/* Runs the build or one hook, if `launch` has a program. Of `turn`, it needs the plan and any case.
 */
int executor_hook(Executor *executor, const Turn *turn, Setting hook, Launch launch, Error *error);
/* Executes the turn's command once, and again if it was suspended. This fails when there is no
 * sample; a sample that failed is the caller's to keep, and then to explain. */
int executor_execute(Executor *executor, Turn *turn, OutputSink output, Execution *execution,
                     Error *error);
/* Executes the commands of these turns, each of which has run before, in time slices: every --setup
 * and --prepare comes before them all, and every --cleanup after. Regions are dropped. `failed` is
 * the place of the one whose hook or sample failed, else their number. */
int executor_execute_sliced(Executor *executor, Turn *const *turns, Slices slices,
                            Execution *executions, size_t *failed, Error *error);
/* Returns -1, with an error that says `ending` ("was not ready") of it, and gives its last words.
 */
int server_explain(Arena *arena, const Plan *plan, Launcher *server, const char *ending,
                   Error *error);
/* Fails, with its last words, when the server below this launcher has ended. */
int server_check_alive(Arena *arena, const Plan *plan, Launcher *server, Error *error);
/* Returns -1, with an error that says how `what` ("sample 3") ended. */
int executor_explain(Executor *executor, const Turn *turn, const char *what,
                     const Execution *execution, Error *error);
int executor_end_turn(Executor *executor, Error *error);
/* Ends what builds and hooks have left running. */
void executor_end_helpers(Executor *executor);
/* Ends the turn, and every process that is left. */
void executor_close(Executor *executor);

#endif
