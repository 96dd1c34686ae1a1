#include "session/instruments.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/random.h"
#include "session/instruments/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DECLARE(name) extern const Instrument name##_instrument;
#define POINT_AT(name) &name##_instrument,

INSTRUMENTS(DECLARE)
static const Instrument *const instruments[] = {INSTRUMENTS(POINT_AT)};

static int try_out(Arena *arena, const Instrument *instrument, Probe *probe, Error *error) {
    *probe = (Probe){arena, instrument, .busy_ns = NAN};
    if (instrument->program) {
        const char *here = path_real(arena, ".");
        probe->program =
            path_find_program(arena, instrument->program, getenv("PATH"), here ? here : "/");
        if (!probe->program) {
            error_set(error, ERROR_SYSTEM, "%s is not installed, or not in PATH",
                      instrument->program);
            return FAIL_HINT(error, "install it; on Debian: sudo apt install %s",
                             instrument->package);
        }
    }
    return instrument->try_out ? instrument->try_out(probe, error) : 0;
}

int instrument_find(Arena *arena, const char *name, Probe *probe, Error *error) {
    StringList names = {0};
    for (size_t i = 0; i < COUNT_OF(instruments); i++) {
        if (text_equal(instruments[i]->name, name)) {
            return try_out(arena, instruments[i], probe, error);
        }
        LIST_ADD(arena, &names, instruments[i]->name);
    }
    error_set(error, ERROR_USAGE, "--with takes one of %s, not \"%s\"",
              strings_join(arena, &names, ", "), name);
    return FAIL_HINT(error, "give another profiler's output with --from FILE");
}

void instruments_checkup(Arena *arena, Checkup *checkup) {
    for (size_t i = 0; i < COUNT_OF(instruments); i++) {
        Probe probe;
        Error error;
        bool works = try_out(arena, instruments[i], &probe, &error) == 0;
        if (instruments[i]->program) {
            LIST_ADD(arena, &checkup->profilers,
                     (ProfilerFacts){.name = instruments[i]->name,
                                     .program = probe.program,
                                     .problem = works ? NULL : text_copy(arena, error.message),
                                     .remedy = works ? NULL : text_copy(arena, error.hint)});
        }
    }
}

/* The temporary folder may lie in the work tree, which a mounted copy hides. */
static int make_folder(Probe *probe, Error *error) {
    const Copy *copy = probe->side->copy;
    if (!copy) {
        return folder_create_temporary(probe->arena, &probe->folder, error);
    }
    probe->folder = path_join(probe->arena, copy->slot.folder, random_uid(probe->arena));
    return folder_create(probe->folder, error);
}

static void set_variables(Arena *arena, StringList *environment, const StringList *variables) {
    StringList all = {variables->items, variables->count};
    EACH (variable, environment) {
        if (!environment_value(variables,
                               text_copy_part(arena, *variable, strcspn(*variable, "=")))) {
            LIST_ADD(arena, &all, *variable);
        }
    }
    *environment = all;
}

static int execute(Probe *probe, Executor *executor, Error *error) {
    Placement placement = probe->side->placement;
    placement.wrapper = probe->wrapper;
    Turn turn = placement_turn(probe->arena, &placement, probe->item);
    set_variables(probe->arena, &turn.command.environment, &probe->environment);
    Execution execution;
    int result = executor_execute(executor, &turn, (OutputSink){0}, &execution, error);
    if (result == 0 && execution.reading.sample.failed) {
        result = executor_explain(executor, &turn, "the execution", &execution, error);
    }
    Error later;
    return result | executor_end_turn(executor, result < 0 ? &later : error);
}

static int record_in_folder(Probe *probe, Workspace *workspace, Profile **profile, Error *error) {
    TRY(probe->instrument->start(probe, error));
    if (execute(probe, &workspace->executor, error) < 0) {
        if (probe->instrument->explain) {
            probe->instrument->explain(probe, error);
        }
        return -1;
    }
    return probe->instrument->read(probe, profile, error);
}

int instrument_record(Probe *probe, Workspace *workspace, Profile **profile, Error *error) {
    probe->executor = &workspace->executor;
    workspace_show(workspace, (Position){.doing = probe->item->name, .remaining_ns = NAN});
    TRY(make_folder(probe, error));
    int result = record_in_folder(probe, workspace, profile, error);
    Error ignored;
    folder_remove(probe->folder, &ignored);
    TRY(result);
    (*profile)->case_name = probe->item->name;
    return 0;
}
