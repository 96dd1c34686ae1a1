#include "cli/profiling.h"

#include "cli/workbench.h"
#include "import/profile.h"
#include "measure/profiler.h"
#include "pages/wording.h"
#include "stats/summary.h"

#include <unistd.h>

static int find_either(Arena *arena, Profiler *profiler, Error *error) {
    Error second;
    if (profiler_find(arena, PROFILER_PERF, profiler, error) == 0) {
        return 0;
    }
    if (profiler_find(arena, PROFILER_CALLGRIND, profiler, &second) == 0) {
        context_say("using callgrind, as %s", error->message);
        return 0;
    }
    const char *for_perf = text_copy(arena, error->hint);
    error_add_context(error, "there is no profiler: %s; and", second.message);
    return FAIL_HINT(error, "for perf, %s. For valgrind, %s", for_perf, second.hint);
}

static int choose_profiler(Context *context, Profiler *profiler, Error *error) {
    static const char *const call_graphs[] = {"dwarf", "fp", "lbr", NULL};
    const char *with = option_value(context, "with");
    const char *call_graph = option_value(context, "call-graph");
    if (call_graph && !text_is_one_of(call_graph, call_graphs)) {
        return FAIL(error, ERROR_USAGE, "--call-graph takes dwarf, fp or lbr, not \"%s\"",
                    call_graph);
    }
    with = with ? with : call_graph ? "perf" : NULL;
    if (!with) {
        return find_either(context->arena, profiler, error);
    }
    int kind = enum_named(profiler_names, COUNT_OF(profiler_names), with);
    if (kind < 0) {
        error_set(error, ERROR_USAGE, "--with takes perf or callgrind, not \"%s\"", with);
        return FAIL_HINT(error, "give another profiler's output with --from FILE");
    }
    if (call_graph && kind != PROFILER_PERF) {
        return FAIL(error, ERROR_USAGE, "--call-graph is only for --with perf");
    }
    TRY(profiler_find(context->arena, (ProfilerKind)kind, profiler, error));
    profiler->call_graph = call_graph;
    return 0;
}

static double mean_cpu_time(const Case *item) {
    SCOPED_ARENA(scratch);
    NumberList user = case_values(&scratch, item, METRIC_USER);
    NumberList system = case_values(&scratch, item, METRIC_SYSTEM);
    return stats_mean(&user) + stats_mean(&system);
}

static int read_recording(Arena *arena, const Profiler *profiler, const Recording *recording,
                          Profile **profile, WarningList *warnings, Error *error) {
    if (profiler->kind == PROFILER_CALLGRIND) {
        StringList paths = {0};
        TRY(recording_callgrind_files(arena, recording, &paths, error));
        return profile_read_callgrind_files(arena, &paths, profile, warnings, error);
    }
    SCOPED_BUFFER(text);
    TRY(recording_perf_script(arena, profiler, recording, &text, error));
    if (text.length == 0) {
        *profile = NEW(arena, Profile);
        **profile = (Profile){.format = "perf-script", .metric = "time"};
        return 0;
    }
    SCOPED_SOURCE(source);
    TRY(source_open_memory("perf script", text.data, text.length, &source, error));
    return profile_read(arena, source, profile, warnings, error);
}

static int record_case(Context *context, Workbench *workbench, const Profiler *profiler,
                       const Case *item, Profile **profile, Error *error) {
    CLEANUP(recording_remove) Recording recording = {0};
    WarningList warnings = {0};
    if (isatty(STDERR_FILENO)) {
        context_say("profiling %s with %s", item->name, profiler_names[profiler->kind]);
    }
    TRY(recording_start(context->arena, profiler, mean_cpu_time(item), &recording, error));
    TRY(workbench_execute(workbench, item->name, &recording.wrapper, error));
    TRY(read_recording(context->arena, profiler, &recording, profile, &warnings, error));
    (*profile)->case_name = item->name;
    warnings_section(context->page, &warnings);
    return 0;
}

int profiling_record(Context *context, const Run *run, const Case *only, ProfileList *profiles,
                     Error *error) {
    Profiler profiler;
    CLEANUP(workbench_close) Workbench *workbench = NULL;
    TRY(choose_profiler(context, &profiler, error));
    TRY(workbench_open(context, run, &workbench, error));
    EACH (item, &run->cases) {
        if (!only || item == only) {
            Profile *profile;
            TRY(record_case(context, workbench, &profiler, item, &profile, error));
            LIST_ADD(context->arena, profiles, profile);
        }
    }
    return 0;
}
