#include "cli/measuring/control.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "cli/refs.h"
#include "db/runs.h"
#include "measure/file_kinds.h"

#include <string.h>

OldState old_state_of_run(Context *context, const Run *run) {
    OldState state = {run->code, run, run->definition};
    /* Another tool's result may name a commit and nothing more. */
    Error ignored;
    if (!run->code.snapshot && run->code.commit && !run->code.dirty && context->repo) {
        vcs_resolve(context->repo, context->arena, run->code.commit, &state.code, &ignored);
    }
    return state;
}

int old_state_resolve(Context *context, const char *benchmark, const char *ref, OldState *state,
                      Error *error) {
    Ref found;
    Run *run = NULL;
    TRY(ref_resolve(context, benchmark, ref, &found, error));
    if (found.run_id) {
        TRY(db_load_run(context->notebook, context->arena, found.run_id, RUN_WITHOUT_SAMPLES, &run,
                        error));
    }
    if (found.is_revision) {
        *state = (OldState){found.code, run && code_same(&run->code, &found.code) ? run : NULL};
        return 0;
    }
    if (!run) {
        error_set(error, ERROR_USAGE, "%s has no run yet", ref);
        return FAIL_HINT(error, "`benchbook log` lists the runs");
    }
    *state = old_state_of_run(context, run);
    return 0;
}

/* Its own way to build and run, but today's cases and today's way of measuring. */
static Definition *control_definition(Arena *arena, const Definition *old,
                                      const Definition *today) {
    static const Setting todays[] = {SETTING_INPUT,   SETTING_INPUTS,      SETTING_PARAM,
                                     SETTING_WORK,    SETTING_UNIT,        SETTING_WARMUP,
                                     SETTING_TIMEOUT, SETTING_SHOW_OUTPUT, SETTING_NO_OUTPUT_CHECK};
    Definition *definition = NEW(arena, Definition);
    *definition = old ? *old : *today;
    for (size_t i = 0; i < COUNT_OF(todays); i++) {
        definition->values[todays[i]] = today->values[todays[i]];
    }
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

static int build_side(Yard *yard, Site *site, const char *title, Error *error) {
    Context *context = yard->context;
    const char *way_back = sharing_way_back(context->arena, &site->plan);
    if (way_back) {
        error_set(error, ERROR_USAGE, "%s", way_back);
        return FAIL_HINT(error, "run the code from its folder, with the package not installed and "
                                "--env PYTHONPATH=src");
    }
    if (site_build_copy(yard, site, title, error) == 0 && site_check(context, site, error) == 0) {
        return 0;
    }
    if (error->kind == ERROR_COMMAND && !site->scratch) {
        error_set_hint(error, "the build must work in a clean checkout: add what it needs to git");
    }
    return FAIL_CONTEXT(error, "%s", title);
}

static int build_before(Control *control, const Definition *definition, const OldState *old,
                        Error *error) {
    Context *context = control->yard->context;
    Site *site = &control->before;
    const Plan *today = &control->after->plan;
    site_release(site);
    TRY(site_plan(context, definition, site, error));
    site->code = old->code;
    /* The very same files, even where the old command ran in another folder. */
    for (size_t i = 0; i < site->plan.inputs.count; i++) {
        FileRecord *input = &site->plan.inputs.items[i];
        *input = today->inputs.items[i];
        if (!text_equal(site->plan.folder, today->folder)) {
            input->path = path_join(context->arena, today->folder, input->path);
        }
    }
    return build_side(control->yard, site, "the old code", error);
}

void control_watch(Control *control, Run *after_run) {
    control->after_run = after_run;
    Context *context = control->yard->context;
    Arena *arena = context->arena;
    const Site *after = control->after;
    Error ignored;
    if (code_same(&control->before.code, &after->code) ||
        vcs_changed_paths(context->repo, arena, control->before.code.snapshot, after->code.snapshot,
                          &control->changed, &ignored) < 0) {
        return;
    }
    control->home = watch_start(arena);
    watch_folder(&control->home, context->root);
    watch_folder(&control->home, after->plan.folder);
    EACH (path, &control->changed) {
        const char *folder = path_parent(arena, path_join(arena, context->root, *path));
        watch_folder(&control->home, folder);
        watch_folder(&control->home, path_join(arena, folder, "__pycache__"));
    }
    EACH (entry, &after->sharing.outside) {
        const char *path = path_join(arena, context->root, *entry);
        if (!file_is_folder(path)) {
            watch_folder(&control->home, path_parent(arena, path));
        } else if (!sharing_covers(&after->sharing, path) &&
                   !path_inside(path, after->stage.copy)) {
            watch_tree(&control->home, path);
        }
    }
    if (definition_equal(control->before.plan.definition, after->plan.definition)) {
        control->copy = watch_start(arena);
        watch_tree(&control->copy, after->stage.copy);
    }
}

int control_build(Control *control, const OldState *old, Error *error) {
    Arena *arena = control->yard->context->arena;
    const Definition *today = control->after->plan.definition;
    if (!control->yard->context->repo) {
        error_set(error, ERROR_USAGE, "outside git there is no record of the old code");
        return FAIL_HINT(error, "run `git init`, or time two programs with `benchbook versus`");
    }
    TRY(old->definition ? check_parameters(arena, old->definition, today, error) : 0);
    Definition *definition = control_definition(arena, old->definition, today);
    if (build_before(control, definition, old, error) < 0) {
        /* Code that was built by hand back then can be built by today's --build. */
        bool may_borrow = error->kind == ERROR_COMMAND &&
                          !definition_get(definition, SETTING_BUILD) &&
                          definition_get(today, SETTING_BUILD);
        TRY(may_borrow ? 0 : -1);
        definition->values[SETTING_BUILD] = today->values[SETTING_BUILD];
        TRY(build_before(control, definition, old, error));
    }
    return build_side(control->yard, control->after, "the new code", error);
}

/* Code that differs between the sides, or was built from such code. */
static bool is_one_sided(const Control *control, const char *path) {
    const char *below = path_inside(control->after->plan.root, path);
    if (!below || sharing_covers(&control->after->sharing, path) || !file_is_code(path)) {
        return false;
    }
    EACH (entry, &control->after->sharing.outside) {
        if (path_inside(*entry, below)) {
            return true;
        }
    }
    return strings_contain(&control->changed, below) || vcs_file_is_compiled(path);
}

int control_check(void *context, Error *error) {
    Control *control = context;
    Arena *arena = control->yard->context->arena;
    StringList at_home = control->home.arena ? watch_opened(&control->home) : (StringList){0};
    EACH (path, &at_home) {
        if (is_one_sided(control, *path)) {
            error_set(error, ERROR_USAGE,
                      "the command opened %s in the work tree, so both sides would run that code",
                      path_inside(control->after->plan.root, *path));
            return FAIL_HINT(error, "have scripts and settings reach the code by a relative path");
        }
    }
    if (control->copy.arena && watch_opened(&control->copy).count == 0 && !control->copy.partial) {
        warnings_add(arena, &control->after_run->warnings, "nothing-changed",
                     "the command opened no file of the repository, so both sides ran the same "
                     "program; name the one that the code builds, as in ./program");
    }
    watch_stop(&control->home);
    watch_stop(&control->copy);
    return 0;
}

void control_release(Control *control) {
    watch_stop(&control->home);
    watch_stop(&control->copy);
    site_release(&control->before);
}
