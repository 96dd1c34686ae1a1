#include "notebook/code_change.h"

#include "base/format.h"
#include "db/experiments.h"
#include "notebook/benchmarks.h"
#include "notebook/refs.h"
#include "notebook/run_queries.h"
#include "notebook/work_tree.h"

CodeState code_state_of_run(Arena *arena, const Run *run) {
    return (CodeState){text_copy(arena, format_id('r', run->id).text), run->code, run->definition,
                       run->files_read};
}

static int code_state_of_work_tree(Project *project, const Definition *definition, CodeState *state,
                                   Error *error) {
    *state = (CodeState){.name = "the work tree"};
    return work_tree_capture(project, definition, &state->code, error);
}

static const char *id_of(const Code *code) {
    return code_is_plain_commit(code) ? code->commit : code->snapshot;
}

typedef struct {
    const char *id;           /* of a commit or tree in this repository, or NULL */
    const char *stored_patch; /* from its commit, when the repository lacks the snapshot */
} Location;

static int locate(Project *project, Arena *arena, const Code *code, Location *location,
                  Error *error) {
    *location = (Location){0};
    if (project->repo && vcs_has_commit(project->repo, id_of(code))) {
        location->id = id_of(code);
        return 0;
    }
    if (code->snapshot) {
        TRY(db_load_patch(project->notebook, arena, code->snapshot, &location->stored_patch,
                          error));
    }
    const char *patch = location->stored_patch;
    if (patch && text_starts_with(patch, WITHHELD_MARK) && !strstr(patch, "\ndiff --git ")) {
        bool has_commit = project->repo && vcs_has_commit(project->repo, code->commit);
        location->id = has_commit ? code->commit : NULL;
    } else if (project->repo && location->stored_patch &&
               vcs_apply(project->repo, arena, code->commit, location->stored_patch, &location->id,
                         IGNORED_ERROR) < 0) {
        location->id = NULL;
    }
    return 0;
}

int code_locate(Project *project, Arena *arena, const Code *code, const char **id, Error *error) {
    Location location;
    TRY(locate(project, arena, code, &location, error));
    *id = location.id;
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

int code_change_between(Project *project, Arena *arena, CodeState before, CodeState after,
                        CodeChange *change, Error *error) {
    *change = (CodeChange){before, after};
    if (code_same(&before.code, &after.code)) {
        change->patch = "";
        return 0;
    }
    Location from;
    Location to;
    TRY(locate(project, arena, &before.code, &from, error));
    TRY(locate(project, arena, &after.code, &to, error));
    if (from.id && to.id) {
        SCOPED_BUFFER(patch);
        StringList lacking = {0};
        patch_find_withheld(arena, from.stored_patch, &lacking);
        patch_find_withheld(arena, to.stored_patch, &lacking);
        patch_name_withheld(&lacking, &patch);
        Error cause;
        if (vcs_diff_to_read(project->repo, from.id, to.id, &patch, &cause) < 0) {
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

/* A file is judged whole, and not by the lines that the change shows of it. */
int code_state_find_staying(Outgoing *outgoing, Arena *arena, const CodeState *state,
                            StringList *staying, Error *error) {
    Project *project = outgoing->project;
    SnapshotFacts facts = {state->code, state->files_read};
    Code *code = &facts.code;
    code->snapshot = id_of(code);
    if (project->repo && code->commit && text_equal(code->snapshot, code->commit)) {
        TRY(vcs_see_through(project->repo, arena, code, error));
    }
    if (!code->snapshot || text_equal(code->snapshot, code->commit) ||
        text_equal(code->untracked, "")) {
        return 0;
    }
    SCOPED_BUFFER(own);
    const char *patch = NULL;
    if (project->repo && vcs_has_commit(project->repo, code->snapshot)) {
        TRY(vcs_diff(project->repo, code->commit, code->snapshot, &own, error));
    } else {
        TRY(db_load_patch(project->notebook, arena, code->snapshot, &patch, error));
        buffer_add_text(&own, patch ? patch : "");
    }
    outgoing_judge(outgoing, arena, &facts, buffer_text(&own), own.length, staying);
    return 0;
}

int code_change_withhold(Outgoing *outgoing, Arena *arena, CodeChange *change, Error *error) {
    if (text_is_empty(change->patch)) {
        return 0;
    }
    StringList staying = {0};
    TRY(code_state_find_staying(outgoing, arena, &change->before, &staying, error));
    TRY(code_state_find_staying(outgoing, arena, &change->after, &staying, error));
    SCOPED_BUFFER(kept);
    outgoing_patch(outgoing, &staying, change->patch, strlen(change->patch), &kept);
    change->patch = buffer_copy(arena, &kept);
    return 0;
}

static int load_state(Project *project, Arena *arena, int64_t id, CodeState *state, Error *error) {
    Run *run = NULL;
    TRY(db_load_run(project->notebook, arena, id, RUN_WITHOUT_SAMPLES, &run, error));
    *state = run ? code_state_of_run(arena, run) : (CodeState){0};
    return 0;
}

/* The name is NULL while the experiment has no "before". */
static int code_state_before(Project *project, Arena *arena, const Experiment *experiment,
                             CodeState *state, Error *error) {
    const char *commit = experiment->before_commit;
    if (commit) {
        *state = (CodeState){text_printf(arena, "%.7s", commit), {commit, commit}};
        return 0;
    }
    return load_state(project, arena, experiment->before_id, state, error);
}

/* From its "before" to `after`, one of its runs. With NULL: to its latest run, or while it is open
 * and has none, to the work tree. */
static int change_of_experiment(Project *project, int64_t experiment_id, const Run *after,
                                CodeChange *change, Error *error) {
    Arena *arena = project->arena;
    Experiment *experiment = NULL;
    TRY(db_load_experiment(project->notebook, arena, experiment_id, &experiment, error));
    *change = (CodeChange){0};
    TRY(code_state_before(project, arena, experiment, &change->before, error));
    if (after) {
        change->after = code_state_of_run(arena, after);
    } else {
        int64_t id = 0;
        TRY(run_find(project, runs_of_experiment(experiment->id), &id, error));
        id = id == experiment->before_id ? 0 : id;
        TRY(load_state(project, arena, id, &change->after, error));
    }
    if (change->before.name && !change->after.name && !experiment->closed_at) {
        TRY(code_state_of_work_tree(project, change->before.definition, &change->after, error));
    }
    if (!change->before.name || !change->after.name) {
        change->unknown = text_printf(arena, "%s has no %s", format_id('e', experiment->id).text,
                                      change->before.name ? "run" : "\"before\" yet");
        return 0;
    }
    return code_change_between(project, arena, change->before, change->after, change, error);
}

static int state_of_ref(Project *project, const char *text, const Ref *ref, CodeState *state,
                        Error *error) {
    if (ref->is_revision) {
        *state = (CodeState){text, ref->code};
        return 0;
    }
    TRY(ref_require_run(ref, text, error));
    return load_state(project, project->arena, ref->run_id, state, error);
}

/* Against its control, else its experiment's "before", else the run before it, else its commit. */
static int change_of_run(Project *project, int64_t id, CodeChange *change, Error *error) {
    Arena *arena = project->arena;
    Run *run = NULL;
    TRY(db_load_run(project->notebook, arena, id, RUN_WITHOUT_SAMPLES, &run, error));
    int64_t before_id = run->control_id;
    if (before_id == 0 && run->experiment_id != 0) {
        return change_of_experiment(project, run->experiment_id, run, change, error);
    }
    if (before_id == 0) {
        Run *previous = NULL;
        TRY(run_load_previous(project, run, PREVIOUS_CODE, RUN_WITHOUT_SAMPLES, &previous, error));
        before_id = previous ? previous->id : 0;
    }
    CodeState before = {"its commit", {run->code.commit, run->code.commit}};
    if (before_id != 0) {
        TRY(load_state(project, arena, before_id, &before, error));
    } else if (!run->code.commit) {
        before = (CodeState){"an earlier run"};
    }
    return code_change_between(project, arena, before, code_state_of_run(arena, run), change,
                               error);
}

static int change_to_work_tree(Project *project, CodeState before, CodeChange *change,
                               Error *error) {
    CodeState now;
    TRY(code_state_of_work_tree(project, before.definition, &now, error));
    return code_change_between(project, project->arena, before, now, change, error);
}

static int default_change(Project *project, CodeChange *change, Error *error) {
    const char *benchmark = NULL;
    Experiment *open = NULL;
    TRY(project_benchmark(project, &benchmark, error));
    TRY(db_find_open_experiment(project->notebook, project->arena, benchmark, &open, error));
    CodeState before = {0};
    if (open) {
        TRY(code_state_before(project, project->arena, open, &before, error));
    }
    if (before.name) {
        return change_to_work_tree(project, before, change, error);
    }
    Ref last;
    TRY(ref_resolve(project, NULL, "last", &last, error));
    return change_of_run(project, last.run_id, change, error);
}

int code_change_find(Project *project, const StringList *refs, CodeChange *change, Error *error) {
    if (refs->count == 0) {
        return default_change(project, change, error);
    }
    Ref ref;
    TRY(ref_resolve(project, NULL, refs->items[0], &ref, error));
    if (refs->count == 1 && ref.experiment_id != 0) {
        return change_of_experiment(project, ref.experiment_id, NULL, change, error);
    }
    CodeState before;
    CodeState after;
    TRY(state_of_ref(project, refs->items[0], &ref, &before, error));
    if (refs->count == 1) {
        return change_to_work_tree(project, before, change, error);
    }
    TRY(ref_resolve(project, NULL, refs->items[1], &ref, error));
    TRY(state_of_ref(project, refs->items[1], &ref, &after, error));
    return code_change_between(project, project->arena, before, after, change, error);
}
