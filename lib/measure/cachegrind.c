#include "measure/cachegrind.h"

#include "base/file.h"
#include "base/path.h"
#include "base/quantity.h"
#include "measure/valgrind.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_OUTPUT_BYTES = 256 << 20
};

/* By which --timeout is stretched for a simulated execution. */
static const double slowdown_allowed = 100;

const char *cachegrind_program(Arena *arena) {
    return path_find_program(arena, "valgrind", getenv("PATH"), "/");
}

int cachegrind_find_if_needed(Arena *arena, const char **valgrind, Error *error) {
    CLEANUP(launcher_stop) Launcher *launcher = NULL;
    Launch idle = launcher_idle_launch(arena);
    Execution execution;
    *valgrind = NULL;
    TRY(launcher_start(&launcher, error));
    if (idle.program && launcher_run(launcher, &idle, &execution, error) == 0 &&
        !isnan(execution.reading.metrics[METRIC_INSTRUCTIONS])) {
        return 0;
    }
    *valgrind = cachegrind_program(arena);
    if (!*valgrind) {
        error_set(error, ERROR_SYSTEM,
                  "there are no hardware counters here, and no valgrind to simulate instructions");
        return FAIL_HINT(error, "install it; on Debian: sudo apt install valgrind");
    }
    return 0;
}

typedef struct {
    Arena *arena;
    const char *folder;
    StringList wrapper;
} Simulation;

static void simulation_remove(Simulation *simulation) {
    if (simulation->folder) {
        folder_remove(simulation->folder, IGNORED_ERROR);
    }
}

static bool wrap(void *context, Launch *launch) {
    const Simulation *simulation = context;
    Arena *arena = simulation->arena;
    StringList arguments = {0};
    LIST_ADD_ALL(arena, &arguments, &simulation->wrapper);
    LIST_ADD_ALL(arena, &arguments, &launch->arguments);
    launch->program = simulation->wrapper.items[0];
    launch->arguments = arguments;
    launch->timeout_ns *= slowdown_allowed;
    launch->counters = NULL;
    return true;
}

static int unwrap(void *context, const Launch *launch, const Execution *execution, Error *error) {
    (void)context, (void)launch, (void)execution, (void)error;
    return 0;
}

/* `*is_one_program` says that it neither forked nor replaced itself. */
static int add_up(const Simulation *simulation, const char *tool, double *instructions,
                  bool *is_one_program, Error *error) {
    const char *marker = text_equal(tool, "callgrind") ? "\ntotals: " : "\nsummary: ";
    StringList names;
    size_t files = 0;
    TRY(folder_list(simulation->arena, simulation->folder, &names, error));
    *instructions = 0;
    EACH (name, &names) {
        SCOPED_BUFFER(contents);
        TRY(file_read(path_join(simulation->arena, simulation->folder, *name), MOST_OUTPUT_BYTES,
                      &contents, error));
        /* Callgrind leaves an empty one for a program that was replaced. */
        if (!text_starts_with(*name, tool) || contents.length == 0) {
            continue;
        }
        const char *summary = strstr(buffer_text(&contents), marker);
        double count = NAN;
        if (summary) {
            quantity_scan(summary + strlen(marker), &count);
        }
        *instructions += count;
        *is_one_program = ++files == 1 && text_ends_with(*name, "-1");
    }
    if (files == 0 || isnan(*instructions)) {
        error_set(error, ERROR_COMMAND, "%s gave no count of instructions", tool);
        return FAIL_HINT(error, "see whether `valgrind --tool=%s` can run the command", tool);
    }
    return 0;
}

static int simulate(Executor *executor, const char *valgrind, Turn *turn, double *instructions,
                    Error *error) {
    SCOPED_ARENA(scratch);
    CLEANUP(simulation_remove) Simulation simulation = {&scratch};
    const char *tool = turn->starts_programs ? "callgrind" : "cachegrind";
    TRY(folder_create_temporary(&scratch, &simulation.folder, error));
    TRY(valgrind_wrapper(&scratch, valgrind, tool, simulation.folder, &simulation.wrapper, error));
    /* Whether caches are simulated by default differs between releases. Chasing jumps makes
     * cachegrind count some instructions that were skipped, which callgrind never does. */
    LIST_ADD(&scratch, &simulation.wrapper, "--cache-sim=no");
    LIST_ADD(&scratch, &simulation.wrapper, "--vex-guest-chase=no");
    Execution execution;
    Tracer tracer = {&simulation, wrap, unwrap};
    executor->tracer = &tracer;
    int result = executor_execute(executor, turn, (OutputSink){0}, &execution, error);
    executor->tracer = NULL;
    TRY(result);
    if (execution.reading.sample.failed) {
        executor_explain(executor, turn, text_printf(&scratch, "under %s, the execution", tool),
                         &execution, error);
        return FAIL_HINT(error, "see whether `valgrind --tool=%s` can run the command", tool);
    }
    bool is_one_program = false;
    TRY(add_up(&simulation, tool, instructions, &is_one_program, error));
    turn->starts_programs |= !is_one_program;
    return 0;
}

/* Callgrind takes three times as long, so it counts only what cachegrind would miscount. */
int cachegrind_count(Executor *executor, const char *valgrind, Turn *turn, double *instructions,
                     Error *error) {
    bool was_known = turn->starts_programs;
    TRY(simulate(executor, valgrind, turn, instructions, error));
    return turn->starts_programs && !was_known
               ? simulate(executor, valgrind, turn, instructions, error)
               : 0;
}
