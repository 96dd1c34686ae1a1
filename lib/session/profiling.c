#include "session/profiling.h"

#include "base/format.h"
#include "import/profile.h"
#include "measure/profiler.h"
#include "notebook/consent.h"
#include "session/session.h"
#include "stats/summary.h"

#include <math.h>

static int find_either(Project *project, Profiler *profiler, Error *error) {
    Arena *arena = project->arena;
    Error second;
    if (profiler_find(arena, PROFILER_PERF, profiler, error) == 0) {
        return 0;
    }
    if (profiler_find(arena, PROFILER_CALLGRIND, profiler, &second) == 0) {
        project_say(project, "using callgrind, as %s", error->message);
        return 0;
    }
    const char *for_perf = text_copy(arena, error->hint);
    error_add_context(error, "there is no profiler: %s; and", second.message);
    return FAIL_HINT(error, "for perf, %s. For valgrind, %s", for_perf, second.hint);
}

static int choose_profiler(Project *project, const ProfileRequest *request, Profiler *profiler,
                           Error *error) {
    static const char *const call_graphs[] = {"dwarf", "fp", "lbr", NULL};
    const char *with = request->with;
    const char *call_graph = request->call_graph;
    if (call_graph && !text_is_one_of(call_graph, call_graphs)) {
        return FAIL(error, ERROR_USAGE, "--call-graph takes dwarf, fp or lbr, not \"%s\"",
                    call_graph);
    }
    with = with ? with : call_graph ? "perf" : NULL;
    if (!with) {
        return find_either(project, profiler, error);
    }
    int kind = enum_named(profiler_names, COUNT_OF(profiler_names), with);
    if (kind < 0) {
        error_set(error, ERROR_USAGE, "--with takes perf or callgrind, not \"%s\"", with);
        return FAIL_HINT(error, "give another profiler's output with --from FILE");
    }
    if (call_graph && kind != PROFILER_PERF) {
        return FAIL(error, ERROR_USAGE, "--call-graph is only for --with perf");
    }
    TRY(profiler_find(project->arena, (ProfilerKind)kind, profiler, error));
    profiler->call_graph = call_graph;
    return 0;
}

static double mean_cpu_time(const Case *item) {
    SCOPED_ARENA(scratch);
    NumberList user = case_values(&scratch, item, metric_name(METRIC_USER)).values;
    NumberList system = case_values(&scratch, item, metric_name(METRIC_SYSTEM)).values;
    return stats_mean(&user) + stats_mean(&system);
}

static int read_output(Arena *arena, const Profiler *profiler, const ProfilerOutput *output,
                       Profile **profile, WarningList *warnings, Error *error) {
    if (profiler->kind == PROFILER_CALLGRIND) {
        StringList paths = {0};
        TRY(profiler_output_callgrind_files(arena, output, &paths, error));
        return profile_read_callgrind_files(arena, &paths, profile, warnings, error);
    }
    SCOPED_BUFFER(text);
    TRY(profiler_output_perf_script(arena, profiler, output, &text, error));
    if (text.length == 0) {
        *profile = NEW(arena, Profile);
        **profile = (Profile){.format = "perf-script", .metric = "time"};
        return 0;
    }
    SCOPED_SOURCE(source);
    TRY(source_open_memory("perf script", text.data, text.length, &source, error));
    return profile_read(arena, source, profile, warnings, error);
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
static int prepare_side(Session *session, Project *project, const Run *run, Error *error) {
    Side *side = NULL;
    if (definition_get(run->definition, SETTING_SERVER)) {
        error_set(error, ERROR_USAGE,
                  "%s has a --server, and a profile of its command would show only the load",
                  format_id('r', run->id).text);
        return FAIL_HINT(error, "profile the server by itself, and attach that with --from FILE");
    }
    TRY(consent_require(project, run->definition, error));
    TRY(session_plan_side(project, run->definition, &side, error));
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
    /* A profiler reads the program again afterwards, by the path at which it ran. */
    session->workspace.place = COPIES_MOVED;
    side->title = "the old code";
    side->plan.timeout_ns = 0; /* a profiler may slow the command far past its usual limit */
    side->in_work_tree = !run->code.tree || code_same(&side->code, &run->code);
    side->code = side->in_work_tree ? side->code : run->code;
    LIST_ADD(project->arena, &session->sides, side);
    TRY(session_prepare(session, NULL, error));
    return side->in_work_tree ? check_executable(project->arena, side, run, error) : 0;
}

static int execute(Executor *executor, Turn *turn, Error *error) {
    Execution execution;
    int result = executor_execute(executor, turn, (OutputSink){0}, &execution, error);
    if (result == 0 && execution.reading.sample.failed) {
        result = executor_explain(executor, turn, "the execution", &execution, error);
    }
    Error later;
    return result | executor_end_turn(executor, result < 0 ? &later : error);
}

static int execute_case(Session *session, const char *name, const StringList *wrapper,
                        Error *error) {
    const Side *side = session->sides.items[0];
    Placement placement = side->placement;
    placement.wrapper = *wrapper;
    EACH (item, &side->plan.cases) {
        if (text_equal(item->name, name)) {
            Turn turn = placement_turn(session->project->arena, &placement, item);
            workspace_show(&session->workspace, (Position){.doing = name, .remaining_ns = NAN});
            return execute(&session->workspace.executor, &turn, error);
        }
    }
    error_set(error, ERROR_USAGE, "the benchmark no longer has a case called '%s'", name);
    return FAIL_HINT(error, "its input set has changed; measure it again first");
}

static int profile_case(Session *session, const Profiler *profiler, const Case *item,
                        ProfileList *profiles, Error *error) {
    Project *project = session->project;
    CLEANUP(profiler_output_remove) ProfilerOutput output = {0};
    WarningList warnings = {0};
    Profile *profile = NULL;
    if (project->user.display.move) {
        project_say(project, "profiling %s with %s", item->name, profiler_names[profiler->kind]);
    }
    TRY(profiler_output_start(project->arena, profiler, mean_cpu_time(item), &output, error));
    TRY(execute_case(session, item->name, &output.wrapper, error));
    TRY(read_output(project->arena, profiler, &output, &profile, &warnings, error));
    profile->case_name = item->name;
    project_warn_all(project, &warnings);
    LIST_ADD(project->arena, profiles, profile);
    return 0;
}

int profiling_record(Project *project, const ProfileRequest *request, ProfileList *profiles,
                     Error *error) {
    Profiler profiler;
    CLEANUP(session_close) Session session = {0};
    TRY(choose_profiler(project, request, &profiler, error));
    if (prepare_side(&session, project, request->run, error) < 0) {
        return session_fail(error);
    }
    EACH (item, &request->run->cases) {
        if ((!request->only || item == request->only) &&
            profile_case(&session, &profiler, item, profiles, error) < 0) {
            return session_fail(error);
        }
    }
    return 0;
}
