#include "session/check.h"

#include "base/clock.h"
#include "measure/signals.h"
#include "notebook/benchmark_choice.h"
#include "notebook/benchmarks.h"
#include "notebook/goals.h"
#include "notebook/project_file.h"
#include "notebook/run_queries.h"
#include "session/check_measuring.h"
#include "session/check_merging.h"
#include "session/check_shards.h"
#include "session/check_split.h"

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

static bool is_changed(const Gate *gate, const char *benchmark, FileChangeKind kind) {
    EACH (change, &gate->changes) {
        if (!change->key && change->kind == kind && text_equal(change->benchmark, benchmark)) {
            return true;
        }
    }
    return false;
}

static int add_imported(Project *project, StringList *names, Error *error) {
    BenchmarkList benchmarks = {0};
    TRY(db_list_benchmarks(project->notebook, project->arena, &benchmarks, error));
    EACH (benchmark, &benchmarks) {
        if (!benchmark->definition && benchmark->used_at &&
            !strings_contain(names, benchmark->name)) {
            LIST_ADD(project->arena, names, benchmark->name);
        }
    }
    strings_sort(names);
    return 0;
}

/* One NULL name leaves the choice to check_measure. */
static int choose_names(Project *project, const CheckRequest *check, const Gate *gate,
                        StringList *names, Error *error) {
    bool measuring = check->request.against != NULL;
    if (!check->all) {
        const char *name = check->request.benchmark ? check->request.benchmark : project->benchmark;
        if (!measuring) {
            TRY(project_find_benchmark(project, &name, error));
        }
        LIST_ADD(project->arena, names, name);
        return 0;
    }
    StringList all;
    TRY(benchmark_list_all(project, &all, error));
    EACH (name, &all) {
        if (!is_changed(gate, *name, FILE_REMOVED)) {
            LIST_ADD(project->arena, names, *name);
        }
    }
    if (!measuring) {
        TRY(add_imported(project, names, error));
    }
    if (names->count == 0) {
        error_set(error, ERROR_USAGE, "there is no benchmark to check");
        return FAIL_HINT(error, "time one with `benchbook run`, then `benchbook save` and commit "
                                "benchbook.json, so that every clone has it");
    }
    return 0;
}

static int gather(Project *project, const CheckRequest *check, const CheckTask *task, Gate *gate,
                  GateEntry *entry, Error *error) {
    Request request = check->request;
    request.sampling = task->sampling;
    request.amendment.of_file = gate->shard.count > 0;
    if (request.against) {
        /* Asked for by name, or from before there was a file, old code is at least tried. */
        bool is_new =
            check->all && gate->base_has_file && is_changed(gate, entry->name, FILE_ADDED);
        TRY(check_measure(project, &request, (CheckNeeds){is_new, check->with_goals}, entry,
                          error));
    } else {
        TRY(load_candidate(project, entry->name, &entry->run, error));
    }
    return check_judge_entry(project, check, gate, entry, error);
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

static int do_tasks(Project *project, const CheckRequest *check, const CheckTaskList *tasks,
                    Gate *gate, Error *first, Error *error) {
    bool has_several = tasks->count > 1 || gate->shard.count > 0;
    EACH (task, tasks) {
        GateEntry entry = {task->benchmark, gate->rules, .is_split = task->is_split,
                           .others_count = task->is_split};
        if (gather(project, check, task, gate, &entry, error) < 0) {
            bool is_misuse = !entry.run && !has_several && error->kind == ERROR_USAGE;
            if (signals_caught() || !entry.name || is_misuse) {
                return -1;
            }
            check_note_problem(project->arena, error, has_several, &entry, first);
        }
        if (!task->benchmark && !entry.problem && check->with_goals) {
            TRY(require_a_goal(project, &(StringList){&entry.name, 1}, error));
        }
        if (!entry.has_nothing) {
            gate_add(project->arena, gate, entry);
        }
    }
    return 0;
}

static int check_whole(Project *project, const CheckRequest *check, Gate *gate, Error *first,
                       Error *error) {
    StringList names = {0};
    CheckTaskList tasks = {0};
    TRY(check_look_at_base(project, &check->request, gate, error));
    TRY(choose_names(project, check, gate, &names, error));
    if (check->with_goals) {
        TRY(require_a_goal(project, &names, error));
    }
    EACH (name, &names) {
        LIST_ADD(project->arena, &tasks, (CheckTask){*name, check->request.sampling});
    }
    TRY(do_tasks(project, check, &tasks, gate, first, error));
    if (check->all) {
        check_add_removed(project->arena, gate);
    }
    return 0;
}

static void tell_of_local_benchmarks(Project *project, const Gate *gate) {
    StringList names = {0};
    benchmark_list_all(project, &names, IGNORED_ERROR);
    EACH (name, &names) {
        if (!file_benchmark_find(&gate->rules.file, *name) &&
            !is_changed(gate, *name, FILE_REMOVED)) {
            project_say(project, "%s is not in benchbook.json, so no shard checks it", *name);
        }
    }
}

static int check_one_shard(Project *project, const CheckRequest *check, Gate *gate, Error *first,
                           Error *error) {
    double started_ns = clock_now_ns();
    ShardCheck record = {0};
    CheckTaskList tasks = {0};
    gate->shard = check->request.sampling.shard;
    TRY(shard_identify(project, &record, error));
    TRY(check_require_revision(project, check->request.against, &gate->base, error));
    TRY(check_look_at_base(project, &check->request, gate, error));
    TRY(check_split(project, check, &gate->rules.file, &tasks, &record.terms, error));
    if (check->with_goals) {
        StringList names = file_benchmark_names(project->arena, &gate->rules.file);
        TRY(require_a_goal(project, &names, error));
    }
    tell_of_local_benchmarks(project, gate);
    TRY(do_tasks(project, check, &tasks, gate, first, error));
    record.duration_ns = clock_now_ns() - started_ns;
    return shard_keep(project, check, gate, &record, error);
}

int check_judge(Project *project, const CheckRequest *check, Gate *gate, Error *first,
                Error *error) {
    *gate = (Gate){check->rules};
    TRY(project_file_load(project, &gate->rules.file, error));
    if (check->shards > 0) {
        return check_merge_shards(project, *check, gate, first, error);
    }
    return check->request.sampling.shard.count > 0
               ? check_one_shard(project, check, gate, first, error)
               : check_whole(project, check, gate, first, error);
}
