#include "session/profiling.h"

#include "base/format.h"
#include "notebook/consent.h"
#include "session/instruments.h"
#include "session/session.h"
#include "stats/summary.h"

#include <math.h>

static int find_either(Project *project, Probe *probe, Error *error) {
    Arena *arena = project->arena;
    Error second;
    if (instrument_find(arena, "perf", probe, error) == 0) {
        return 0;
    }
    if (instrument_find(arena, "callgrind", probe, &second) == 0) {
        project_say(project, "using callgrind, as %s", error->message);
        return 0;
    }
    const char *for_perf = text_copy(arena, error->hint);
    error_add_context(error, "there is no profiler: %s; and", second.message);
    return FAIL_HINT(error, "for perf, %s. For valgrind, %s", for_perf, second.hint);
}

static int choose_instrument(Project *project, const ProfileRequest *request, Probe *probe,
                             Error *error) {
    static const char *const call_graphs[] = {"dwarf", "fp", "lbr", NULL};
    const char *with = request->with;
    const char *call_graph = request->call_graph;
    if (call_graph && !text_is_one_of(call_graph, call_graphs)) {
        return FAIL(error, ERROR_USAGE, "--call-graph takes dwarf, fp or lbr, not \"%s\"",
                    call_graph);
    }
    with = with ? with : call_graph ? "perf" : NULL;
    if (call_graph && !text_equal(with, "perf")) {
        return FAIL(error, ERROR_USAGE, "--call-graph is only for --with perf");
    }
    if (with) {
        TRY(instrument_find(project->arena, with, probe, error));
    } else {
        TRY(find_either(project, probe, error));
    }
    probe->call_graph = call_graph;
    probe->wants_lines = request->wants_lines;
    return 0;
}

static double mean_cpu_time(const Case *item) {
    SCOPED_ARENA(scratch);
    NumberList user = case_values(&scratch, item, metric_name(METRIC_USER)).values;
    NumberList system = case_values(&scratch, item, metric_name(METRIC_SYSTEM)).values;
    return stats_mean(&user) + stats_mean(&system);
}

/* Only a build from the run's own code may give other bytes and still be the same program. */
static int check_executable(Arena *arena, const Side *side, const Run *run, Error *error) {
    const Run *now = side_new_run(arena, side, run->benchmark, ROLE_MEASURED);
    bool rebuilt = run->code.tree && definition_get(run->definition, SETTING_BUILD);
    if (rebuilt || !run->executable.sha256 || !now->executable.sha256 ||
        text_equal(run->executable.sha256, now->executable.sha256)) {
        return 0;
    }
    error_set(error, ERROR_USAGE, "%s is no longer the program that %s measured",
              now->executable.path, format_id('r', run->id).text);
    return FAIL_HINT(error, "measure today's with `benchbook run` first");
}

/* In the work tree when that holds the run's code, else in a copy. */
static int prepare_side(Session *session, Project *project, const ProfileRequest *request,
                        Error *error) {
    const Run *run = request->run;
    Definition *definition = NEW(project->arena, Definition);
    *definition = *run->definition;
    if (request->build) {
        definition_set(project->arena, definition, SETTING_BUILD, request->build);
    }
    if (request->build && !run->code.tree) {
        error_set(error, ERROR_USAGE,
                  "--build works in a copy of the code, and git has no record of that of %s",
                  format_id('r', run->id).text);
        return FAIL_HINT(error,
                         "measure it in a git repository, or give this build to `benchbook run`");
    }
    Side *side = NULL;
    if (definition_get(run->definition, SETTING_SERVER)) {
        error_set(error, ERROR_USAGE,
                  "%s has a --server, and a profile of its command would show only the load",
                  format_id('r', run->id).text);
        return FAIL_HINT(error, "profile the server by itself, and attach that with --from FILE");
    }
    TRY(consent_require(project, run->definition, error));
    TRY(session_plan_side(project, definition, &side, error));
    TRY(side_hash_inputs(project->arena, side, error));
    EACH (input, &side->plan.inputs) {
        const FileRecord *then = run_find_input(run, input->name);
        if (then && !text_equal(then->sha256, input->sha256)) {
            project_warn(project, "input-changed", "%s has changed since %s", input->name,
                         format_id('r', run->id).text);
        }
    }
    session_open(session, project, run->definition);
    workspace_capture(&session->workspace, side);
    side->title = "the old code";
    side->plan.timeout_ns = 0; /* a profiler may slow the command far past its usual limit */
    side->in_work_tree = !run->code.tree || (!request->build && code_same(&side->code, &run->code));
    side->code = side->in_work_tree ? side->code : run->code;
    LIST_ADD(project->arena, &session->sides, side);
    TRY(session_prepare(session, NULL, error));
    return side->in_work_tree ? check_executable(project->arena, side, run, error) : 0;
}

static int find_case(const Side *side, const char *name, const PlannedCase **found, Error *error) {
    EACH (item, &side->plan.cases) {
        if (text_equal(item->name, name)) {
            *found = item;
            return 0;
        }
    }
    error_set(error, ERROR_USAGE, "the benchmark no longer has a case called '%s'", name);
    return FAIL_HINT(error, "its input set has changed; measure it again first");
}

static int profile_case(Session *session, Probe probe, const Case *item, ProfileList *profiles,
                        Error *error) {
    Project *project = session->project;
    Profile *profile = NULL;
    if (project->user.display.move) {
        project_say(project, "profiling %s with %s", item->name, probe.instrument->name);
    }
    probe.side = session->sides.items[0];
    probe.busy_ns = mean_cpu_time(item);
    TRY(find_case(probe.side, item->name, &probe.item, error));
    TRY(instrument_record(&probe, &session->workspace, &profile, error));
    project_warn_all(project, &probe.warnings);
    LIST_ADD(project->arena, profiles, profile);
    return 0;
}

int profiling_record(Project *project, const ProfileRequest *request, ProfileList *profiles,
                     Error *error) {
    Probe probe;
    CLEANUP(session_close) Session session = {0};
    TRY(choose_instrument(project, request, &probe, error));
    if (prepare_side(&session, project, request, error) < 0) {
        return session_fail(error);
    }
    EACH (item, &request->run->cases) {
        if ((!request->only || item == request->only) &&
            profile_case(&session, probe, item, profiles, error) < 0) {
            return session_fail(error);
        }
    }
    return 0;
}
