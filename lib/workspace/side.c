#include "workspace/side.h"

#include "base/path.h"
#include "measure/inputs.h"
#include "measure/machine.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

int side_hash_inputs(Arena *arena, Side *side, Error *error) {
    EACH (input, &side->plan.inputs) {
        TRY(input_hash(arena, input, side->plan.folder, error));
    }
    return 0;
}

int side_check(Arena *arena, const Side *side, Error *error) {
    const Definition *definition = side->plan.definition;
    if (definition_get(definition, SETTING_SETUP) || definition_get(definition, SETTING_PREPARE)) {
        return 0;
    }
    SCOPED_ARENA(scratch);
    const char *missing = side->placement.copy
                              ? sharing_missing_code(arena, &side->plan, side->placement.copy)
                              : NULL;
    if (missing) {
        bool builds = definition_get(definition, SETTING_BUILD) != NULL;
        error_set(error, ERROR_COMMAND, "a clean checkout has no %s, %s", missing,
                  builds ? "even after the build" : "and there is no --build to make it");
        return FAIL_HINT(error, builds ? "have --build make it, or add it to git"
                                       : "give the command that makes it with --build");
    }
    EACH (item, &side->plan.cases) {
        Launch launch;
        TRY(placement_command(&scratch, &side->placement, item, &launch, error));
        if (launch.stdin_path &&
            access(path_join(&scratch, launch.folder, launch.stdin_path), R_OK) < 0) {
            error_set_errno(error, "--stdin: cannot read %s", launch.stdin_path);
            return FAIL_HINT(error, "check the path, or clear it with --stdin ''");
        }
        arena_release(&scratch);
    }
    return 0;
}

static FileRecord record_executable(Arena *arena, const Side *side) {
    FileRecord record = {.path = placement_executable(arena, &side->placement), .bytes = NAN};
    Error ignored; /* a program may be executable and yet unreadable */
    if (!record.path) {
        return record;
    }
    input_hash(arena, &record, "/", &ignored);
    const char *root = side->placement.copy ? side->placement.copy : side->plan.root;
    const char *below = text_equal(root, "/") ? NULL : path_inside(root, record.path);
    record.path = below ? below : record.path;
    record.name = path_name(record.path);
    return record;
}

/* A file on standard input is no case, but a change to it matters as much as to any input. */
static void record_stdin(Arena *arena, const Side *side, Run *run) {
    const char *typed = definition_get(side->plan.definition, SETTING_STDIN);
    Launch launch;
    Error ignored; /* a hook may yet make it */
    if (!typed || strchr(typed, '{') || run_find_input(run, path_name(typed)) ||
        placement_command(arena, &side->placement, &side->plan.cases.items[0], &launch, &ignored) <
            0) {
        return;
    }
    FileRecord record = {.name = path_name(typed), .path = launch.stdin_path};
    if (input_hash(arena, &record, launch.folder, &ignored) == 0) {
        record.path = typed;
        run->inputs.capacity = 0; /* so that adding copies the plan's */
        LIST_ADD(arena, &run->inputs, record);
    }
}

Run *side_new_run(Arena *arena, const Side *side, const char *benchmark, RunRole role) {
    Run *run = run_new(arena, benchmark, role);
    plan_describe(arena, &side->plan, run);
    record_stdin(arena, side, run);
    run->status = RUN_RUNNING;
    run->code = side->code;
    run->executable = record_executable(arena, side);
    run->machine = machine_describe(arena);
    return run;
}

void side_release(Side *side) {
    scratch_release(&side->scratch);
    side->placement = (Placement){.plan = &side->plan};
}
