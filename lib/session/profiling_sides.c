#include "session/profiling_sides.h"

#include "base/format.h"
#include "notebook/consent.h"
#include "session/control.h"
#include "session/instruments.h"
#include "workspace/inspection.h"

#include <math.h>

static const Definition *with_build(Arena *arena, const Definition *definition, const char *build) {
    if (!definition || !build) {
        return definition;
    }
    Definition *changed = NEW(arena, Definition);
    *changed = *definition;
    definition_set(arena, changed, SETTING_BUILD, build);
    return changed;
}

/* Only a build from the run's own code may give other bytes and still be the same program. */
static int check_executable(const Run *now, const Run *run, Error *error) {
    bool rebuilt = run->code.tree && definition_get(run->definition, SETTING_BUILD);
    if (rebuilt || !run->executable.sha256 || !now->executable.sha256 ||
        text_equal(run->executable.sha256, now->executable.sha256)) {
        return 0;
    }
    error_set(error, ERROR_USAGE, "%s is no longer the program that %s measured",
              now->executable.path, format_id('r', run->id).text);
    return FAIL_HINT(error, "measure today's with `benchbook run` first");
}

static int plan_side(Project *project, const char *build, const ProfiledSide *profiled, Side **side,
                     Error *error) {
    if (build && !profiled->code.tree) {
        error_set(error, ERROR_USAGE, "--build works in a copy, and git has no record of the code");
        return FAIL_HINT(error,
                         "measure it in a git repository, or give this build to `benchbook run`");
    }
    TRY(consent_require(project, profiled->definition, error));
    TRY(session_plan_side(project, with_build(project->arena, profiled->definition, build), side,
                          error));
    TRY(side_hash_inputs(project->arena, *side, error));
    EACH (input, &(*side)->plan.inputs) {
        const FileRecord *then = profiled->run ? run_find_input(profiled->run, input->name) : NULL;
        if (then && !text_equal(then->sha256, input->sha256)) {
            project_warn(project, "input-changed", "%s has changed since %s", input->name,
                         format_id('r', profiled->run->id).text);
        }
    }
    return 0;
}

static int prepare_sides(Session *session, const char *build, const ProfiledSide *before,
                         Side *side, Error *error) {
    if (before) {
        const Definition *old = with_build(session->project->arena, before->definition, build);
        return control_prepare(session, &(OldState){before->code, before->run, old}, side, error);
    }
    session_drop_sides(session);
    LIST_ADD(session->project->arena, &session->sides, side);
    return session_prepare(session, NULL, error);
}

/* The old side has today's cases and inputs, which its run may not have had. */
static bool ran_as_its_run(const char *build, const Side *side, const Run *run) {
    const Definition *own = run->definition;
    const Definition *now = side->plan.definition;
    static const Setting deciding[] = {SETTING_COMMAND, SETTING_ENV, SETTING_STDIN, SETTING_BUILD};
    for (size_t i = 0; own && i < COUNT_OF(deciding); i++) {
        if (!(deciding[i] == SETTING_BUILD && build) &&
            !strings_equal(&own->values[deciding[i]], &now->values[deciding[i]])) {
            return false;
        }
    }
    return own && runs_have_same_inputs(run, side->run);
}

int profiling_prepare(Session *session, Project *project, const char *build, ProfiledSide *before,
                      ProfiledSide *after, Error *error) {
    Side *side = NULL;
    TRY(plan_side(project, build, after, &side, error));
    if (before && before->definition && !definition_equal(before->definition, after->definition)) {
        TRY(consent_require(project, before->definition, error));
    }
    session_open(session, project, after->definition);
    workspace_capture(&session->workspace, side);
    bool is_todays = !after->code.tree || code_same(&side->code, &after->code);
    side->title = before ? "the new code" : is_todays ? "the code" : "the old code";
    side->in_work_tree = is_todays && !build;
    side->code = is_todays ? side->code : after->code;
    if (prepare_sides(session, build, before, side, error) < 0 &&
        (!workspace_gives_up_mounts(&session->workspace) ||
         prepare_sides(session, build, before, side, error) < 0)) {
        return -1;
    }
    EACH (each, &session->sides) {
        (*each)->run = side_new_run(project->arena, *each, "", ROLE_MEASURED);
    }
    if (before && before->run && !ran_as_its_run(build, session->sides.items[0], before->run)) {
        before->run = NULL;
    }
    return side->in_work_tree ? check_executable(side->run, after->run, error) : 0;
}

int profiling_warm_up(Session *session, size_t case_index, double *busy_ns, Error *error) {
    Executor *executor = &session->workspace.executor;
    *busy_ns = NAN;
    EACH (each, &session->sides) {
        Side *side = *each;
        if (side->plan.warmups == 0) {
            continue;
        }
        Probe plain = {executor->arena, .side = side, .item = &side->plan.cases.items[case_index]};
        Reading reading;
        if (instrument_execute(&plain, &session->workspace, &side->executing->tracer, &reading,
                               error) < 0) {
            error_add_context(error, "%s", side->title);
            return -1;
        }
        observation_catch_up(side->executing);
        *busy_ns = fmax(*busy_ns, reading.metrics[METRIC_USER] + reading.metrics[METRIC_SYSTEM]);
        if (each == session->sides.items) {
            remove_old_results(&session->sides);
        }
    }
    return 0;
}

int profiling_inspect(Session *session, Error *error) {
    TRY(inspect_sides(&session->workspace, &session->sides, false, error));
    project_warn_all(session->project, &(*LIST_LAST(&session->sides))->run->warnings);
    return 0;
}
