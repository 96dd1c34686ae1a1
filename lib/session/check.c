#include "session/check.h"

#include "measure/signals.h"
#include "notebook/benchmarks.h"
#include "notebook/criteria_choice.h"
#include "notebook/goals.h"
#include "notebook/judging.h"
#include "notebook/project_file.h"
#include "notebook/standing.h"
#include "session/benchmark.h"

/* Old code that was measured by itself (--at) is no candidate, and must not hide one. */
static int load_candidate(Project *project, const char *name, Run **run, Error *error) {
    TRY(run_load_first(project, project->arena, runs_own(name, true), RUN_WITH_SAMPLES, run,
                       error));
    if (!*run || !(*run)->historic || (*run)->side > 0) {
        return 0;
    }
    return run_load_first(project, project->arena, runs_own(name, false), RUN_WITH_SAMPLES, run,
                          error);
}

/* One NULL name leaves the choice to benchmark_measure. */
static int choose_names(Project *project, const CheckRequest *check, StringList *names,
                        Error *error) {
    bool measuring = check->request.against != NULL;
    if (!check->all) {
        const char *name = check->request.benchmark ? check->request.benchmark : project->benchmark;
        if (!measuring) {
            TRY(project_find_benchmark(project, &name, error));
        }
        LIST_ADD(project->arena, names, name);
        return 0;
    }
    BenchmarkList benchmarks = {0};
    FileBenchmarkList saved;
    TRY(db_list_benchmarks(project->notebook, project->arena, &benchmarks, error));
    TRY(project_file_load(project, &saved, error));
    EACH (benchmark, &saved) {
        LIST_ADD(project->arena, names, benchmark->name);
    }
    EACH (benchmark, &benchmarks) {
        bool checkable = benchmark->definition || (!measuring && benchmark->used_at);
        if (checkable && !file_benchmark_find(&saved, benchmark->name)) {
            LIST_ADD(project->arena, names, benchmark->name);
        }
    }
    strings_sort(names);
    if (names->count == 0) {
        error_set(error, ERROR_USAGE, "there is no benchmark to check");
        return FAIL_HINT(error, "time one with `benchbook run`, then `benchbook save` and commit "
                                "benchbook.json, so that every clone has it");
    }
    return 0;
}

/* In a fresh clone, the run just made became the baseline, and says nothing of a speedup. */
static int judge_goals(Project *project, const CheckRequest *check, GateEntry *entry,
                       Error *error) {
    int64_t baseline_id = 0;
    TRY(standing_judge_goals(project, entry->run, &entry->goals, error));
    TRY(run_find_baseline(project, entry->name, &baseline_id, error));
    bool lacks_baseline = check->request.against && baseline_id == entry->run->id;
    EACH (status, &entry->goals) {
        if (lacks_baseline && status->goal.kind == GOAL_SPEEDUP) {
            *status = goal_unjudged(&status->goal, REMARK_NEW_BASELINE);
        }
    }
    return 0;
}

static int gather(Project *project, const CheckRequest *check, GateEntry *entry, Error *error) {
    Arena *arena = project->arena;
    Run *run = NULL;
    Request request = check->request;
    request.benchmark = entry->name;
    int result = request.against ? benchmark_measure(project, &request, &run, error)
                                 : load_candidate(project, entry->name, &run, error);
    entry->run = run;
    entry->name = run ? run->benchmark : entry->name;
    TRY(result);
    if (!run || run->status != RUN_COMPLETE) {
        entry->problem = run ? text_printf(arena, "its latest run is not complete but %s",
                                           run_status_names[run->status])
                             : "the notebook has no run of it; --against REF measures one";
        return 0;
    }
    if (!request.against) {
        TRY(criteria_of_benchmark(project, entry->name, &run->criteria, error));
        run->criteria = criteria_amended(run->criteria, &request.amendment);
        TRY(criteria_check(&run->criteria, error));
        run->threshold = criteria_threshold(&run->criteria, run->threshold);
        if (!criteria_are_default(&run->criteria)) {
            TRY(criteria_require_metrics(arena, run, error));
        }
    }
    Comparison *comparison = NULL;
    TRY(judge_latest(project, run, PREVIOUS_TO_JUDGE, &comparison, error));
    entry->comparison = comparison;
    if (check->with_goals) {
        TRY(judge_goals(project, check, entry, error));
    }
    if (!comparison && (entry->goals.count == 0 || check->limit_is_given)) {
        entry->problem = "there is no earlier run to compare with; --against REF measures one";
    }
    return 0;
}

/* Before anything is measured. */
static int require_a_goal(Project *project, const StringList *names, Error *error) {
    EACH (name, names) {
        GoalList goals = {0};
        if (*name) {
            TRY(goals_in_force(project, *name, &goals, error));
        }
        if (!*name || goals.count > 0) {
            return 0;
        }
    }
    error_set(error, ERROR_USAGE, "--goals: no goal is set for %s",
              strings_summarise(project->arena, names, 8));
    return FAIL_HINT(error, "set one, as in: benchbook goal 200ms");
}

static const char *on_one_line(Arena *arena, const char *message) {
    StringList lines = text_split(arena, message, '\n');
    EACH (line, &lines) {
        *line = text_trim(arena, *line);
    }
    return strings_join(arena, &lines, " ");
}

int check_judge(Project *project, const CheckRequest *check, Gate *gate, Error *first,
                Error *error) {
    StringList names = {0};
    *gate = (Gate){.max_slowdown = check->request.max_slowdown};
    TRY(choose_names(project, check, &names, error));
    if (check->with_goals) {
        TRY(require_a_goal(project, &names, error));
    }
    EACH (name, &names) {
        GateEntry entry = {.name = *name};
        if (gather(project, check, &entry, error) < 0) {
            if (signals_caught() || (!entry.run && names.count == 1)) {
                return -1;
            }
            entry.problem = on_one_line(project->arena, error->message);
            if (!first->message[0]) {
                *first = *error;
                if (names.count > 1) {
                    error_add_context(first, "%s", entry.name);
                }
            }
        }
        if (!*name && !entry.problem && check->with_goals) {
            TRY(require_a_goal(project, &(StringList){&entry.name, 1}, error));
        }
        gate_add(project->arena, gate, entry);
    }
    return 0;
}
