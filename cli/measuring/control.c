#include "cli/measuring/control.h"

#include "base/path.h"
#include "base/process.h"
#include "cli/refs.h"
#include "db/runs.h"
#include "measure/signals.h"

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
        return ref_require_run(&(Ref){0}, ref, error);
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
        error_set_hint(error,
                       "--build must work in a clean checkout: have it do every step, as in 'cmake "
                       "-B build && cmake --build build', and `git add` what it needs");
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

int control_build(Control *control, const OldState *old, Error *error) {
    Arena *arena = control->yard->context->arena;
    const Definition *today = control->after->plan.definition;
    if (!control->yard->context->repo) {
        error_set(error, ERROR_USAGE, "outside git there is no record of the old code");
        return FAIL_HINT(error, "run `git init`, or time two programs with `benchbook versus`");
    }
    TRY(old->definition ? check_parameters(arena, old->definition, today, error) : 0);
    Definition *definition = control_definition(arena, old->definition, today);
    if (!code_same(&old->code, &control->after->code)) {
        Error ignored; /* a missing commit is for the checkout to explain */
        vcs_changed_paths(control->yard->context->repo, arena, old->code.snapshot,
                          control->after->code.snapshot, &control->yard->differing, &ignored);
    }
    if (build_before(control, definition, old, error) < 0) {
        /* Code that was built by hand, or by a build that needs the work tree, may build today's
         * way. */
        const char *build = definition_get(today, SETTING_BUILD);
        if (error->kind == ERROR_SYSTEM || signals_caught() || !build ||
            text_equal(build, definition_get(definition, SETTING_BUILD))) {
            return -1;
        }
        definition_set(arena, definition, SETTING_BUILD, build);
        TRY(build_before(control, definition, old, error));
        progress_bar_clear(&control->yard->progress);
        context_say("the old code cannot be built the old way in a clean checkout, so today's "
                    "--build built it");
    }
    return build_side(control->yard, control->after, "the new code", error);
}

void control_release(Control *control) {
    guard_stop(&control->guard);
    if (control->yard) {
        control->yard->differing = (StringList){0};
    }
    site_release(&control->before);
}
