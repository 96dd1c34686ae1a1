#include "measure/cachegrind.h"

#include "base/file.h"
#include "base/path.h"
#include "base/quantity.h"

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
    const char *valgrind;
    const char *folder; /* gets a file for each process */
} Simulation;

static void simulation_remove(Simulation *simulation) {
    if (simulation->folder) {
        folder_remove(simulation->folder, IGNORED_ERROR);
    }
}

static bool wrap(void *context, Launch *launch) {
    const Simulation *simulation = context;
    Arena *arena = simulation->arena;
    StringList between_percents = text_split(arena, simulation->folder, '%');
    /* Whether caches are simulated by default differs between releases. */
    const char *words[] = {"valgrind",
                           "--tool=cachegrind",
                           "--quiet",
                           "--vgdb=no",
                           "--cache-sim=no",
                           "--trace-children=yes",
                           text_printf(arena, "--cachegrind-out-file=%s/%%p",
                                       strings_join(arena, &between_percents, "%%"))};
    StringList arguments = {0};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        LIST_ADD(arena, &arguments, words[i]);
    }
    EACH (argument, &launch->arguments) {
        LIST_ADD(arena, &arguments, *argument);
    }
    launch->program = simulation->valgrind;
    launch->arguments = arguments;
    launch->timeout_ns *= slowdown_allowed;
    launch->counters = NULL;
    return true;
}

static int unwrap(void *context, const Launch *launch, const Execution *execution, Error *error) {
    (void)context, (void)launch, (void)execution, (void)error;
    return 0;
}

static int add_up(const Simulation *simulation, double *instructions, Error *error) {
    static const char marker[] = "\nsummary: ";
    StringList names;
    TRY(folder_list(simulation->arena, simulation->folder, &names, error));
    *instructions = names.count > 0 ? 0 : NAN;
    EACH (name, &names) {
        SCOPED_BUFFER(contents);
        TRY(file_read(path_join(simulation->arena, simulation->folder, *name), MOST_OUTPUT_BYTES,
                      &contents, error));
        const char *summary = strstr(buffer_text(&contents), marker);
        double count = NAN;
        if (summary) {
            quantity_scan(summary + strlen(marker), &count);
        }
        *instructions += count;
    }
    if (isnan(*instructions)) {
        error_set(error, ERROR_COMMAND, "cachegrind gave no count of instructions");
        return FAIL_HINT(error, "see whether `valgrind --tool=cachegrind` can run the command");
    }
    return 0;
}

int cachegrind_count(Executor *executor, const char *valgrind, Turn *turn, double *instructions,
                     Error *error) {
    SCOPED_ARENA(scratch);
    CLEANUP(simulation_remove) Simulation simulation = {&scratch, valgrind};
    TRY(folder_create_temporary(&scratch, &simulation.folder, error));
    Execution execution;
    Tracer tracer = {&simulation, wrap, unwrap};
    executor->tracer = &tracer;
    int result = executor_execute(executor, turn, (OutputSink){0}, &execution, error);
    executor->tracer = NULL;
    TRY(result);
    if (execution.reading.sample.failed) {
        executor_explain(executor, turn, "under cachegrind, the execution", &execution, error);
        return FAIL_HINT(error, "see whether `valgrind --tool=cachegrind` can run the command");
    }
    return add_up(&simulation, instructions, error);
}
