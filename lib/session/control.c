#include "session/control.h"

#include "analysis/comparison.h"
#include "base/format.h"
#include "base/process.h"
#include "db/runs.h"
#include "measure/signals.h"
#include "notebook/foreign_code.h"
#include "notebook/project_file.h"
#include "notebook/refs.h"
#include "vcs/history.h"

#include <string.h>

OldState old_state_of_run(Project *project, const Run *run) {
    OldState state = {run->code, run, run->definition};
    /* Another tool's result may name a commit and nothing more. */
    Error ignored;
    if (code_is_plain_commit(&run->code) && project->repo) {
        vcs_resolve(project->repo, project->arena, run->code.commit, &state.code, &ignored);
    }
    return state;
}

static int restore_if_patch(Project *project, OldState *state, Error *error) {
    bool is_patch = false;
    TRY(foreign_code_is_patch(project, state->run, &is_patch, error));
    return is_patch ? foreign_code_admit(project, &(RunCode){state->run, &state->code}, 1, error)
                    : 0;
}

int old_state_resolve(Project *project, const char *benchmark, const char *ref, OldState *state,
                      Error *error) {
    Ref found;
    Run *run = NULL;
    TRY(ref_resolve(project, benchmark, ref, &found, error));
    TRY(db_load_run(project->notebook, project->arena, found.run_id, RUN_WITHOUT_SAMPLES, &run,
                    error));
    if (found.is_revision) {
        *state = (OldState){found.code, run && code_same(&run->code, &found.code) ? run : NULL,
                            .is_revision = true};
        return 0;
    }
    if (!run) {
        return ref_require_run(&(Ref){0}, ref, error);
    }
    *state = old_state_of_run(project, run);
    return restore_if_patch(project, state, error);
}

static bool is_of_command(Setting setting) {
    return setting == SETTING_COMMAND || setting == SETTING_SHELL || setting == SETTING_FOLDER;
}

int old_state_define(Project *project, const Benchmark *today, const Amendment *amendment,
                     OldState *state, Error *error) {
    FileBenchmarkList file;
    OldProjectFile old_file = {0};
    TRY(project_file_load(project, &file, error));
    const FileBenchmark *now = file_benchmark_find(&file, today->name);
    if (now && state->is_revision && state->code.snapshot) {
        TRY(project_file_load_old(project, &state->code, &old_file, error));
    }
    const FileBenchmark *then = file_benchmark_find(&old_file.benchmarks, today->name);
    if (!then) {
        return 0;
    }
    StringList changes = definition_changes(project->arena, &then->definition, &now->definition);
    bool has_other_command = strings_contain(&changes, settings[SETTING_COMMAND].name);
    Definition *definition = NEW(project->arena, Definition);
    *definition = *today->definition;
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        bool is_typed = is_of_command(setting)
                            ? amendment->command.count > 0 || amendment->given[SETTING_SHELL]
                            : amendment->given[setting];
        if (!is_typed && (strings_contain(&changes, settings[setting].name) ||
                          (is_of_command(setting) && has_other_command))) {
            definition->values[setting] = then->definition.values[setting];
        }
    }
    state->definition = definition;
    return 0;
}

/* Its own way to build and run, but today's cases and today's way of measuring. */
static Definition *control_definition(Arena *arena, const Definition *old,
                                      const Definition *today) {
    Definition *definition = NEW(arena, Definition);
    *definition = definition_with(old ? old : today, TRAIT_TODAYS, today);
    definition_supply_env(arena, definition, today);
    return definition;
}

static int check_parameters(Arena *arena, const Definition *old, const Definition *today,
                            Error *error) {
    EACH (text, &old->values[SETTING_PARAM]) {
        const char *name = text_copy_part(arena, *text, strcspn(*text, "="));
        if (plan_uses(old, name) && !environment_value(&today->values[SETTING_PARAM], name)) {
            error_set(error, ERROR_USAGE, "the old command needs {%s}, which today's cases lack",
                      name);
            return FAIL_HINT(error, "keep --param %s, so that both sides have the same cases",
                             name);
        }
    }
    return 0;
}

static int prepare_pair(Session *session, const Definition *definition, const Code *code,
                        Side *today, Side **failed, Error *error) {
    Side *old = NULL;
    session_drop_sides(session);
    if (session_plan_side(session->project, definition, &old, error) < 0) {
        session->base_lacks_cases = error->kind == ERROR_USAGE;
        return -1;
    }
    old->title = "the old code";
    old->code = *code;
    old->in_work_tree = today->in_work_tree = false;
    LIST_ADD(session->project->arena, &session->sides, old);
    LIST_ADD(session->project->arena, &session->sides, today);
    return session_prepare(session, failed, error);
}

int control_prepare(Session *session, const OldState *old, Side *today, Error *error) {
    Project *project = session->project;
    if (!project->repo) {
        error_set(error, ERROR_USAGE, "outside git there is no record of the old code");
        return FAIL_HINT(error, "run `git init`, or time two programs with `benchbook versus`");
    }
    session->base_lacks_cases =
        old->definition &&
        check_parameters(project->arena, old->definition, today->plan.definition, error) < 0;
    if (session->base_lacks_cases) {
        return -1;
    }
    Definition *definition =
        control_definition(project->arena, old->definition, today->plan.definition);
    Side *failed = NULL;
    if (prepare_pair(session, definition, &old->code, today, &failed, error) == 0) {
        return 0;
    }
    /* Code that was built by hand, or by a build that needs the work tree, may build today's way.
     */
    const char *build = definition_get(today->plan.definition, SETTING_BUILD);
    if (failed == today || error->kind == ERROR_SYSTEM || signals_caught() || !build ||
        session->workspace.place == COPIES_UNFIT ||
        text_equal(build, definition_get(definition, SETTING_BUILD))) {
        return -1;
    }
    definition_set(project->arena, definition, SETTING_BUILD, build);
    TRY(prepare_pair(session, definition, &old->code, today, &failed, error));
    project_say(project, "the old code cannot be built the old way, so today's --build built it");
    return 0;
}

int control_warn_if_moved(Project *project, const char *ref, const Side *control, Run *run,
                          Error *error) {
    const char *base = control->code.commit;
    const char *shared = NULL;
    size_t ahead = 0;
    if (base && run->code.commit && !text_equal(base, run->code.commit)) {
        TRY(vcs_merge_base(project->repo, project->arena, base, run->code.commit, &shared, error));
    }
    if (!shared || text_equal(shared, base)) {
        return 0;
    }
    TRY(vcs_count_ahead(project->repo, base, run->code.commit, &ahead, error));
    warnings_add(project->arena, &run->warnings, "base-moved",
                 "this code is %zu commit%s behind %s, and is blamed or credited for what changed "
                 "there; --against %s... takes the merge base, and judges this branch alone",
                 ahead, text_plural(ahead), ref, ref);
    return 0;
}

int control_load_repeated(Project *project, const OldState *old, const Side *control,
                          const Run **repeated, Error *error) {
    Arena *arena = project->arena;
    const Definition *definition = control->plan.definition;
    *repeated = NULL;
    if (!old->run || !old->run->definition || old->run->status != RUN_COMPLETE ||
        side_carries_other_files(control) || run_code_changed(old->run) ||
        !definition_equal(control_definition(arena, old->run->definition, definition),
                          definition) ||
        machine_changes(arena, &old->run->machine, &control->run->machine).count > 0) {
        return 0;
    }
    Run *run = NULL;
    TRY(db_load_run(project->notebook, arena, old->run->id, RUN_WITH_TIMES, &run, error));
    *repeated = run;
    return 0;
}

void control_check_speed(Project *project, const Run *repeated, const Run *control, Run *run) {
    if (text_equal(repeated->executable.sha256, control->executable.sha256) ||
        !text_equal(run_stdout(repeated), run_stdout(control)) ||
        !runs_have_same_inputs(repeated, control)) {
        return;
    }
    Drift drift = project->drift.source == DRIFT_GIVEN ? project->drift : drift_default();
    const Comparison *comparison =
        comparison_new(project->arena, repeated, control, default_metric, drift);
    Estimate speedup = comparison_allowing_drift(comparison, comparison->speedup);
    if (speedup.low > 1 || speedup.high < 1) {
        warnings_add(project->arena, &run->warnings, "control-differs",
                     "the old code now gives another executable than in %s, and its speed is %s of "
                     "what it was; a setting, an ignored file or a tool has changed since. Measure "
                     "the old code anew, or give --rebuild",
                     format_id('r', repeated->id).text,
                     format_factor(comparison->speedup.value).text);
    }
}
