#include "session/profiling.h"

#include "base/clock.h"
#include "base/random.h"
#include "import/profile_mean.h"
#include "session/instruments.h"
#include "session/profiling_sides.h"
#include "stats/summary.h"

#include <math.h>

/* The time of one execution varies far more than its samples say, so two sides that are sampled are
 * executed in turns: as often as fits the budget of a case, within these bounds. */
enum {
    FEWEST_TURNS = 4,
    MOST_TURNS = 8,
};

static const double budget_ns = 10e9;

typedef struct {
    Session session;
    const ProfileRequest *request;
    Probe probe;
    ProfiledSide *sides[2]; /* in the order of the session's */
    const char *pair;
    Random order;
} Profiling;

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

/* NaN where the run does not say. */
static double mean_cpu_time(const Run *run, const char *name) {
    SCOPED_ARENA(scratch);
    const Case *item = run ? run_find_case(run, name) : NULL;
    if (!item) {
        return NAN;
    }
    NumberList user = case_values(&scratch, item, metric_name(METRIC_USER)).values;
    NumberList system = case_values(&scratch, item, metric_name(METRIC_SYSTEM)).values;
    return stats_mean(&user) + stats_mean(&system);
}

/* Their places in the plan: the run's cases, since the benchmark may have gained others. */
static int choose_cases(const Profiling *profiling, const ProfiledSide *after, IdList *places,
                        Error *error) {
    Arena *arena = profiling->session.project->arena;
    const Plan *plan = &(*LIST_LAST(&profiling->session.sides))->plan;
    StringList names = {0};
    EACH (item, &plan->cases) {
        LIST_ADD(arena, &names, item->name);
    }
    StringList wanted = after->run && !after->is_work_tree ? (StringList){0} : names;
    for (size_t i = 0; after->run && !after->is_work_tree && i < after->run->cases.count; i++) {
        LIST_ADD(arena, &wanted, after->run->cases.items[i].name);
    }
    const char *only = profiling->request->only;
    wanted = only ? (StringList){&only, 1} : wanted;
    Map known = {0};
    for (size_t i = 0; i < names.count; i++) {
        map_put(arena, &known, names.items[i], i);
    }
    EACH (name, &wanted) {
        size_t place;
        if (!map_find(&known, *name, &place)) {
            error_set(error, ERROR_USAGE, "the benchmark %s case called '%s'",
                      after->is_work_tree ? "has no" : "no longer has a", *name);
            return FAIL_HINT(error, "give --case with one of: %s",
                             strings_summarise(arena, &names, 10));
        }
        LIST_ADD(arena, places, (int64_t)place);
    }
    return 0;
}

static int record_once(Profiling *profiling, size_t index, size_t case_index, double busy_ns,
                       ProfileList *executions, Error *error) {
    Session *session = &profiling->session;
    Probe probe = profiling->probe;
    Profile *profile = NULL;
    probe.side = session->sides.items[index];
    probe.item = &probe.side->plan.cases.items[case_index];
    probe.busy_ns = busy_ns;
    if (instrument_record(&probe, &session->workspace, &profile, error) < 0) {
        if (session->sides.count > 1) {
            error_add_context(error, "%s", probe.side->title);
        }
        return -1;
    }
    project_warn_all(session->project, &probe.warnings);
    LIST_ADD(probe.arena, executions, profile);
    return 0;
}

static bool wants_another_turn(const ProfileList *executions, double spent_ns) {
    const Profile *first = executions->items[0];
    size_t turns = executions->count;
    return text_equal(profile_kind(first), PROFILE_HOT_SPOTS) && !profile_is_counted(first) &&
           (turns < FEWEST_TURNS || (turns < MOST_TURNS && spent_ns < budget_ns));
}

static int profile_case(Profiling *profiling, size_t case_index, double busy_ns, Error *error) {
    Project *project = profiling->session.project;
    size_t count = profiling->session.sides.count;
    ProfileList executions[2] = {0};
    double started_ns = clock_now_ns();
    if (project->user.display.move) {
        project_say(project, "profiling %s with %s",
                    profiling->session.sides.items[0]->plan.cases.items[case_index].name,
                    profiling->probe.instrument->name);
    }
    do {
        size_t order[] = {0, 1};
        random_shuffle(&profiling->order, order, count);
        for (size_t i = 0; i < count; i++) {
            TRY(record_once(profiling, order[i], case_index, busy_ns, &executions[order[i]],
                            error));
        }
    } while (count > 1 && wants_another_turn(executions, clock_now_ns() - started_ns));
    for (size_t i = 0; i < count; i++) {
        Profile *profile = executions[i].items[0];
        if (executions[i].count > 1) {
            TRY(profile_mean(project->arena, &executions[i], &profile, error));
        }
        profile->build = profiling->request->build;
        profile->pair = profiling->pair;
        LIST_ADD(project->arena, &profiling->sides[i]->profiles, profile);
        profiling->sides[i]->is_fresh = true;
    }
    return 0;
}

static int profile_cases(Profiling *profiling, const ProfiledSide *after, Error *error) {
    Session *session = &profiling->session;
    const Plan *plan = &(*LIST_LAST(&session->sides))->plan;
    bool is_pair = session->sides.count > 1;
    IdList places = {0};
    NumberList busy = {0};
    TRY(choose_cases(profiling, after, &places, error));
    EACH (place, &places) {
        double seen_ns = NAN;
        if (is_pair) {
            TRY(profiling_warm_up(session, (size_t)*place, &seen_ns, error));
        }
        double known_ns = fmax(seen_ns, mean_cpu_time(after->run, plan->cases.items[*place].name));
        /* The samples that are wanted are spread over the turns. */
        LIST_ADD(session->project->arena, &busy,
                 definition_get(plan->definition, SETTING_SERVER)
                     ? NAN
                     : known_ns * (is_pair ? FEWEST_TURNS : 1));
    }
    if (is_pair) {
        TRY(profiling_inspect(session, error));
    }
    for (size_t i = 0; i < busy.count; i++) {
        TRY(profile_case(profiling, (size_t)places.items[i], busy.items[i], error));
    }
    return 0;
}

static void profiling_close(Profiling *profiling) {
    session_close(&profiling->session);
}

int profiling_record(Project *project, const ProfileRequest *request, ProfiledSide *before,
                     ProfiledSide *after, Error *error) {
    CLEANUP(profiling_close)
    Profiling profiling = {.request = request,
                           .sides = {before ? before : after, after},
                           .pair = before ? random_uid(project->arena) : NULL,
                           .order = {random_entropy()}};
    TRY(choose_instrument(project, request, &profiling.probe, error));
    TRY(instrument_check_fit(profiling.probe.instrument, after->definition, error));
    if (profiling_prepare(&profiling.session, project, request->build, before, after, error) < 0 ||
        profile_cases(&profiling, after, error) < 0) {
        return session_fail(error);
    }
    return 0;
}
