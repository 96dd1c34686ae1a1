#include "workspace/side.h"

#include "base/path.h"
#include "measure/inputs.h"
#include "measure/machine.h"
#include "workspace/contents.h"
#include "workspace/toolchain.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

int side_hash_inputs(Arena *arena, Side *side, Error *error) {
    EACH (input, &side->plan.inputs) {
        TRY(input_hash(arena, input, side->plan.folder, error));
    }
    return 0;
}

StringList side_inputs_inside(Arena *arena, const Side *side) {
    StringList paths = {0};
    EACH (input, &side->plan.inputs) {
        const char *real = path_real(arena, path_join(arena, side->plan.folder, input->path));
        const char *below = real ? path_inside(side->plan.root, real) : NULL;
        if (below && !path_inside(real, side->plan.folder)) {
            LIST_ADD(arena, &paths, below);
        }
    }
    return paths;
}

int side_check(const Side *side, Error *error) {
    const Definition *definition = side->plan.definition;
    if (definition_get(definition, SETTING_SETUP) || definition_get(definition, SETTING_PREPARE)) {
        return 0;
    }
    SCOPED_ARENA(scratch);
    EACH (item, &side->plan.cases) {
        Launch launch;
        TRY(placement_command(&scratch, &side->placement, item, &launch, error));
        if (launch.stdin_path &&
            access(launch_locate(&scratch, &launch, launch.stdin_path), R_OK) < 0) {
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
    const char *seen = record.path;
    record.path = view_find(arena, side->placement.view, seen);
    input_hash(arena, &record, "/", &ignored);
    const char *top = view_top(side->placement.view);
    const char *below = text_equal(top, "/") ? NULL : path_inside(top, seen);
    record.path = below ? below : seen;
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
    FileRecord record = {.name = path_name(typed),
                         .path = launch_locate(arena, &launch, launch.stdin_path)};
    if (input_hash(arena, &record, launch.folder, &ignored) == 0) {
        record.path = typed;
        run->inputs.capacity = 0; /* so that adding copies the plan's */
        LIST_ADD(arena, &run->inputs, record);
    }
}

bool side_carries_other_files(const Side *side) {
    return side->own_code.snapshot && !code_same(&side->own_code, &side->code);
}

Run *side_new_run(Arena *arena, const Side *side, const char *benchmark, RunRole role) {
    Run *run = run_new(arena, benchmark, role);
    plan_describe(arena, &side->plan, run);
    record_stdin(arena, side, run);
    run->status = RUN_RUNNING;
    run->code = side->own_code.snapshot ? side->own_code : side->code;
    if (!run->code.snapshot && run->code.remark) {
        warnings_add(
            arena, &run->warnings, "code-unrecorded",
            "the code could not be recorded, so it cannot be measured again as a control; %s",
            run->code.remark);
    }
    run->build_ns = side->build_ns > 0 ? side->build_ns : NAN;
    run->executable = record_executable(arena, side);
    run->machine = machine_describe(arena);
    return run;
}

static unsigned uses_in(const Observation *observation, const char *path) {
    return observation ? trace_uses(&observation->trace, path) : 0;
}

void side_complete_run(Arena *arena, const Side *side) {
    Run *run = side->run;
    EACH (path, &side->untracked) {
        const KeptFile *kept = side->copy ? build_record_find(&side->copy->record, *path) : NULL;
        unsigned uses = uses_in(side->building, *path) | uses_in(side->executing, *path) |
                        (kept ? kept->is.uses : 0);
        /* An up-to-date build reads no source, and the snapshot is of no use without it. */
        if ((uses & USE_READ) ||
            ((uses & USE_PREREQUISITE) &&
             contents_are_source(trace_locate(arena, side->placement.view, *path)))) {
            LIST_ADD(arena, &run->files_read, *path);
        }
    }
    StringList programs = {0};
    if (side->copy) {
        LIST_ADD_ALL(arena, &programs, &side->copy->record.programs);
    } else if (side->building) {
        LIST_ADD_ALL(arena, &programs, &side->building->trace.programs);
    }
    if (side->executing) {
        LIST_ADD_ALL(arena, &programs, &side->executing->trace.programs);
    }
    toolchain_describe(arena, &side->placement, &programs, run);
}

void side_explain_denial(const Side *side, const Observation *observation, Error *error) {
    SCOPED_ARENA(scratch);
    if (!side->copy || !observation) {
        return;
    }
    StringList inputs = side_inputs_inside(&scratch, side);
    EACH (file, &observation->trace.files) {
        for (size_t i = 0; (file->uses & USE_DENIED) && i < side->copy->view.shared.count; i++) {
            const char *shared = side->copy->view.shared.items[i];
            if (path_inside(shared, file->path)) {
                error_set_hint(error,
                               strings_contain(&inputs, shared)
                                   ? "%s is an input, which the sides share and cannot write; work "
                                     "on a copy that --prepare makes"
                                   : "%s does not fit BENCHBOOK_CACHE_LIMIT, so the sides share it "
                                     "and cannot write it; raise that limit",
                               shared);
                return;
            }
        }
    }
}

StringList sides_differing(Arena *arena, const SideList *sides, const Checkout *other) {
    StringList paths = {0};
    Map seen = {0};
    EACH (side, sides) {
        const Checkout *both[] = {&(*side)->copy->snapshot, other};
        for (size_t i = 0; i < COUNT_OF(both); i++) {
            EACH (file, &both[i]->files) {
                if (checkouts_differ_in(both[0], other, file->path) &&
                    !map_find(&seen, file->path, NULL)) {
                    map_put(arena, &seen, file->path, 0);
                    LIST_ADD(arena, &paths, file->path);
                }
            }
        }
    }
    return paths;
}

void side_release(Side *side) {
    if (side->executing) {
        observation_close(side->executing);
    }
    if (side->copy) {
        copy_release(side->copy);
    }
    *side = (Side){side->title,    side->plan,         side->rules, side->code,
                   side->own_code, side->in_work_tree, side->run,   .placement = {&side->plan}};
}
