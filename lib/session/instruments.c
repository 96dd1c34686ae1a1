#include "session/instruments.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/random.h"
#include "session/instruments/table.h"
#include "workspace/server.h"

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
    for (size_t i = 0; i < COUNT_OF(instruments); i++) {
        if (text_equal(instruments[i]->name, name)) {
            return try_out(arena, instruments[i], probe, error);
        }
    }
    return FAIL(error, ERROR_USAGE, "there is no instrument called \"%s\"", name);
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

int instrument_check_fit(const Instrument *instrument, const Definition *definition, Error *error) {
    if (definition_get(definition, SETTING_SERVER) &&
        (!instrument->program || instrument->build_flag)) {
        error_set(error, ERROR_USAGE,
                  "%s needs a program that ends by itself, and this benchmark has a --server",
                  instrument->name);
        return FAIL_HINT(
            error,
            "use --with perf or callgrind, or attach a profile of your own with --from FILE");
    }
    return 0;
}

static int execute_turn(const Probe *probe, Executor *executor, Reading *reading, Error *error) {
    Placement placement = probe->side->placement;
    Launcher *server = probe->side->server.helper;
    placement.wrapper = server ? (StringList){0} : probe->wrapper;
    Turn turn = placement_turn(probe->arena, &placement, probe->item);
    turn.server = server;
    turn.command.timeout_ns = 0; /* an instrument may slow the command far past its usual limit */
    EACH (variable, &probe->environment) {
        turn.command.environment =
            environment_with(probe->arena, &turn.command.environment, *variable);
    }
    Execution execution = {0};
    int result = executor_execute(executor, &turn, (OutputSink){0}, &execution, error);
    if (result == 0 && execution.reading.sample.failed) {
        result = executor_explain(executor, &turn, "the execution", &execution, error);
    }
    *reading = execution.reading;
    return result | executor_end_turn(executor, result < 0 ? IGNORED_ERROR : error);
}

int instrument_execute(const Probe *probe, Workspace *workspace, const Tracer *tracer,
                       Reading *reading, Error *error) {
    Side *side = probe->side;
    side->placement.server_wrapper = probe->wrapper;
    int result = server_start(workspace, side, error);
    if (result == 0) {
        workspace_show(workspace, (Position){.doing = probe->item->name, .remaining_ns = NAN});
        workspace->executor.tracer = tracer;
        result = execute_turn(probe, &workspace->executor, reading, error);
        workspace->executor.tracer = NULL;
        server_end_tracing(side);
    }
    server_stop(side);
    return result;
}

static int record_in_folder(Probe *probe, Workspace *workspace, Profile **profile, Error *error) {
    TRY(probe->instrument->start(probe, error));
    if (instrument_execute(probe, workspace, NULL, &(Reading){0}, error) < 0) {
        if (probe->instrument->explain && error->kind == ERROR_COMMAND) {
            probe->instrument->explain(probe, error);
        }
        return -1;
    }
    return probe->instrument->read(probe, profile, error);
}

int instrument_record(Probe *probe, Workspace *workspace, Profile **profile, Error *error) {
    probe->executor = &workspace->executor;
    TRY(make_folder(probe, error));
    int result = record_in_folder(probe, workspace, profile, error);
    folder_remove(probe->folder, IGNORED_ERROR);
    TRY(result);
    (*profile)->case_name = probe->item->name;
    profile_relocate(probe->arena, *profile, view_top(probe->side->placement.view));
    return 0;
}
