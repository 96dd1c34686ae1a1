#include "cli/code_change.h"

#include "base/format.h"
#include "cli/run_code.h"
#include "db/runs.h"

CodeState code_state_of_run(Arena *arena, const Run *run) {
    return (CodeState){text_copy(arena, format_id('r', run->id).text), run->code, run->definition};
}

int code_state_of_work_tree(Context *context, const Definition *definition, CodeState *state,
                            Error *error) {
    *state = (CodeState){.name = "the work tree"};
    return run_code_capture(context, definition, &state->code, error);
}

/* Another tool's results name a commit and no snapshot. */
static const char *id_of(const Code *code) {
    bool only_commit = !code->snapshot && !code->dirty && !code->remark;
    return only_commit ? code->commit : code->snapshot;
}

typedef struct {
    const char *id;           /* of a commit or tree in this repository, or NULL */
    const char *stored_patch; /* from its commit, when the repository lacks the snapshot */
} Location;

static int locate(Context *context, Arena *arena, const Code *code, Location *location,
                  Error *error) {
    *location = (Location){0};
    if (context->repo && vcs_has_commit(context->repo, id_of(code))) {
        location->id = id_of(code);
        return 0;
    }
    Notebook *notebook = NULL;
    TRY(context_notebook(context, &notebook, error));
    if (code->snapshot) {
        TRY(db_load_patch(notebook, arena, code->snapshot, &location->stored_patch, error));
    }
    Error ignored;
    if (context->repo && location->stored_patch &&
        vcs_apply(context->repo, arena, code->commit, location->stored_patch, &location->id,
                  &ignored) < 0) {
        location->id = NULL;
    }
    return 0;
}

static const char *why_absent(Arena *arena, const CodeState *state) {
    if (id_of(&state->code)) {
        return text_printf(arena, "the code of %s (%s) is not in a repository here", state->name,
                           code_describe(arena, &state->code));
    }
    return text_printf(arena, "the code of %s was not recorded%s%s", state->name,
                       state->code.remark ? ": " : "",
                       state->code.remark ? state->code.remark : "");
}

int code_change_between(Context *context, Arena *arena, CodeState before, CodeState after,
                        CodeChange *change, Error *error) {
    *change = (CodeChange){before, after};
    if (code_same(&before.code, &after.code)) {
        change->patch = "";
        return 0;
    }
    Location from;
    Location to;
    TRY(locate(context, arena, &before.code, &from, error));
    TRY(locate(context, arena, &after.code, &to, error));
    if (from.id && to.id) {
        SCOPED_BUFFER(patch);
        Error cause;
        if (vcs_diff_to_read(context->repo, from.id, to.id, &patch, &cause) < 0) {
            change->unknown = text_copy(arena, cause.message);
        } else {
            change->patch = buffer_copy(arena, &patch);
        }
    } else if (to.stored_patch && after.code.commit &&
               text_equal(after.code.commit, id_of(&before.code))) {
        change->patch = to.stored_patch;
    } else {
        change->unknown = why_absent(arena, from.id ? &after : &before);
    }
    return 0;
}

static int load_state(Context *context, Arena *arena, int64_t id, CodeState *state, Error *error) {
    Notebook *notebook = NULL;
    Run *run = NULL;
    TRY(context_notebook(context, &notebook, error));
    TRY(id != 0 ? db_load_run(notebook, arena, id, RUN_WITHOUT_SAMPLES, &run, error) : 0);
    *state = run ? code_state_of_run(arena, run) : (CodeState){0};
    return 0;
}

int code_state_before(Context *context, Arena *arena, const Experiment *experiment,
                      CodeState *state, Error *error) {
    const char *commit = experiment->before_commit;
    if (commit) {
        *state = (CodeState){text_printf(arena, "%.7s", commit), {commit, commit}};
        return 0;
    }
    return load_state(context, arena, experiment->before_id, state, error);
}

int code_change_of_experiment(Context *context, Arena *arena, const Experiment *experiment,
                              const Run *after, CodeChange *change, Error *error) {
    *change = (CodeChange){0};
    TRY(code_state_before(context, arena, experiment, &change->before, error));
    if (after) {
        change->after = code_state_of_run(arena, after);
    } else {
        Notebook *notebook = NULL;
        int64_t id = 0;
        TRY(context_notebook(context, &notebook, error));
        TRY(db_find_run(notebook, &(RunFilter){.experiment_id = experiment->id}, &id, error));
        id = id == experiment->before_id ? 0 : id;
        TRY(load_state(context, arena, id, &change->after, error));
    }
    if (change->before.name && !change->after.name && !experiment->closed_at) {
        TRY(code_state_of_work_tree(context, change->before.definition, &change->after, error));
    }
    if (!change->before.name || !change->after.name) {
        change->unknown = text_printf(arena, "%s has no %s", format_id('e', experiment->id).text,
                                      change->before.name ? "run" : "\"before\" yet");
        return 0;
    }
    return code_change_between(context, arena, change->before, change->after, change, error);
}
