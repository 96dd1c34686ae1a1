#include "session/check.h"

#include "base/clock.h"
#include "measure/signals.h"
#include "notebook/benchmark_choice.h"
#include "notebook/benchmarks.h"
#include "notebook/criteria_choice.h"
#include "notebook/goals.h"
#include "notebook/judging.h"
#include "notebook/project_file.h"
#include "notebook/refs.h"
#include "notebook/standing.h"
#include "session/check_measuring.h"
#include "session/check_shards.h"
#include "session/check_split.h"
#include "vcs/history.h"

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

static int accept_trailers(Project *project, const char *base, const char *head, Gate *gate,
                           GateRules *rules, Error *error) {
    Trailers trailers = {0};
    if (project->repo && base && head && !text_equal(base, head) &&
        vcs_has_commit(project->repo, base) && vcs_has_commit(project->repo, head)) {
        TRY(vcs_trailers(project->repo, project->arena, base, head, ACCEPT_TRAILER, &trailers,
                         error));
    }
    gate->trailers_are_cut |= trailers.is_cut;
    rules->accepted.capacity = 0; /* so that adding copies them */
    EACH (trailer, &trailers.found) {
        LIST_ADD(project->arena, &rules->accepted, (Acceptance){trailer->value, trailer->commit});
    }
    return 0;
}

/* A REF that is no revision may mean another run for each benchmark, and is left to them. */
static int look_at_base(Project *project, const Request *request, Gate *gate, Error *error) {
    Ref base = {0};
    Code head = {0};
    if (!request->against || request->at ||
        ref_resolve(project, NULL, request->against, &base, IGNORED_ERROR) < 0 ||
        !base.is_revision || !project_file_path(project)) {
        return 0;
    }
    OldProjectFile file;
    TRY(project_file_load_old(project, &base.code, &file, error));
    gate->base = base.code.commit;
    gate->base_unreadable = file.unreadable;
    gate->base_has_file = file.is_known;
    if (!file.unreadable) {
        gate->changes =
            file_benchmarks_changes(project->arena, &file.benchmarks, &gate->rules.file);
    }
    vcs_resolve(project->repo, project->arena, "HEAD", &head, IGNORED_ERROR);
    return accept_trailers(project, gate->base, head.commit, gate, &gate->rules, error);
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

static int judge(Project *project, const CheckRequest *check, Gate *gate, GateEntry *entry,
                 Error *error) {
    Arena *arena = project->arena;
    const Request *request = &check->request;
    Run *run = entry->run;
    if (entry->is_untouched || entry->gone || entry->has_nothing) {
        return 0;
    }
    if (!run || run->status != RUN_COMPLETE) {
        entry->problem = run ? text_printf(arena, "its latest run is not complete but %s",
                                           run_status_names[run->status])
                             : "the notebook has no run of it; --against REF measures one";
        return 0;
    }
    if (!request->against) {
        TRY(criteria_of_benchmark(project, entry->name, &run->criteria, error));
        run->criteria = criteria_amended(run->criteria, &request->amendment);
        TRY(criteria_check(&run->criteria, error));
        run->threshold = criteria_threshold(&run->criteria, run->threshold);
        if (!criteria_are_default(&run->criteria)) {
            TRY(criteria_require_metrics(arena, run, error));
        }
    }
    if (check->with_goals) {
        TRY(judge_goals(project, check, entry, error));
    }
    if (run == entry->alone) {
        return 0;
    }
    Comparison *comparison = NULL;
    TRY(judge_latest(project, run, PREVIOUS_TO_JUDGE, &comparison, error));
    entry->comparison = comparison;
    if (!comparison && (entry->goals.count == 0 || check->limit_is_given)) {
        entry->problem = "there is no earlier run to compare with; --against REF measures one";
    }
    if (!comparison || gate->base) {
        return 0;
    }
    return accept_trailers(project, comparison->before->code.commit, run->code.commit, gate,
                           &entry->rules, error);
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
    return judge(project, check, gate, entry, error);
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

static void note_problem(Arena *arena, const Error *error, bool is_one_of_several, GateEntry *entry,
                         Error *first) {
    entry->problem =
        text_printf(arena, "%s%s%s", error->message, *error->hint ? "; " : "", error->hint);
    entry->problem_kind = error->kind;
    if (!first->message[0]) {
        *first = *error;
        if (is_one_of_several) {
            error_add_context(first, "%s", entry->name);
        }
    }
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
            note_problem(project->arena, error, has_several, &entry, first);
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

static void add_removed(Arena *arena, Gate *gate) {
    EACH (change, &gate->changes) {
        if (!change->key && change->kind == FILE_REMOVED) {
            gate_add(arena, gate, (GateEntry){change->benchmark, .is_removed = true});
        }
    }
}

static int check_whole(Project *project, const CheckRequest *check, Gate *gate, Error *first,
                       Error *error) {
    StringList names = {0};
    CheckTaskList tasks = {0};
    TRY(look_at_base(project, &check->request, gate, error));
    TRY(choose_names(project, check, gate, &names, error));
    if (check->with_goals) {
        TRY(require_a_goal(project, &names, error));
    }
    EACH (name, &names) {
        LIST_ADD(project->arena, &tasks, (CheckTask){*name, check->request.sampling});
    }
    TRY(do_tasks(project, check, &tasks, gate, first, error));
    if (check->all) {
        add_removed(project->arena, gate);
    }
    return 0;
}

static int require_revision(Project *project, const char *against, const char **commit,
                            Error *error) {
    Ref base = {0};
    TRY(ref_resolve(project, NULL, against, &base, error));
    if (!base.is_revision) {
        error_set(error, ERROR_USAGE,
                  "'%s' is of this notebook, and shards need a base that every clone has", against);
        return FAIL_HINT(error, "name a git revision, as in: --against main...");
    }
    *commit = base.code.commit;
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
    TRY(require_revision(project, check->request.against, &gate->base, error));
    TRY(look_at_base(project, &check->request, gate, error));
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

/* The shards' own options hold, and those of this call come on top. */
static int take_up_options(Project *project, const ShardCheck *latest, CheckRequest *check,
                           Gate *gate, Error *error) {
    if (check->with_goals && !latest->with_goals) {
        error_set(error, ERROR_USAGE, "--goals: the shards were measured without it");
        return FAIL_HINT(error, "give it to each shard");
    }
    check->with_goals = latest->with_goals;
    gate->rules.fails_undecided |= latest->fails_undecided;
    if (!check->limit_is_given) {
        gate->rules.max_slowdown = latest->max_slowdown;
    }
    EACH (pattern, &latest->accepted) {
        LIST_ADD(project->arena, &gate->rules.accepted, (Acceptance){*pattern});
    }
    if (!vcs_has_commit(project->repo, latest->base)) {
        error_set(error, ERROR_USAGE, "this clone lacks the shards' base, %.12s", latest->base);
        return FAIL_HINT(error, "fetch the history, as for a shard: git fetch --unshallow");
    }
    check->request.against = latest->base;
    return look_at_base(project, &check->request, gate, error);
}

static void judge_pieces(Project *project, const CheckRequest *check, const char *name, Gate *gate,
                         Error *first) {
    LIST(GateEntry) entries = {0};
    bool is_whole = true;
    bool counts = false;
    EACH (shard, &gate->shards) {
        is_whole &= shard->state == SHARD_PRESENT;
        for (size_t i = 0; shard->state == SHARD_PRESENT && i < shard->check->pieces.count; i++) {
            const ShardPiece *piece = &shard->check->pieces.items[i];
            if (!text_equal(piece->benchmark, name)) {
                continue;
            }
            GateEntry entry = {name, gate->rules, .shard = shard->index};
            Error error = {0};
            if (shard_restore(project, piece, &entry, &error) < 0 ||
                judge(project, check, gate, &entry, &error) < 0) {
                note_problem(project->arena, &error, true, &entry, first);
            }
            counts |= entry.is_untouched || (entry.comparison && entry.comparison->counted > 0);
            LIST_ADD(project->arena, &entries, entry);
        }
    }
    if (is_whole && entries.count == 0) {
        LIST_ADD(project->arena, &entries,
                 (GateEntry){name, gate->rules, .problem = "no shard has measured it"});
    }
    EACH (entry, &entries) {
        entry->others_count = entry->is_split && (counts || !is_whole);
        gate_add(project->arena, gate, *entry);
    }
}

static int check_all_shards(Project *project, CheckRequest check, Gate *gate, Error *first,
                            Error *error) {
    const ShardCheck *latest = NULL;
    if (check.request.against) {
        TRY(require_revision(project, check.request.against, &gate->base, error));
    }
    TRY(shards_find(project, check.shards, gate->base, gate, &latest, error));
    if (!latest) {
        return 0;
    }
    TRY(take_up_options(project, latest, &check, gate, error));
    StringList names = file_benchmark_names(project->arena, &gate->rules.file);
    /* A benchbook.json that is not tracked may have had more. */
    EACH (shard, &gate->shards) {
        for (size_t i = 0; shard->state == SHARD_PRESENT && i < shard->check->pieces.count; i++) {
            if (!strings_contain(&names, shard->check->pieces.items[i].benchmark)) {
                LIST_ADD(project->arena, &names, shard->check->pieces.items[i].benchmark);
            }
        }
    }
    EACH (name, &names) {
        judge_pieces(project, &check, *name, gate, first);
    }
    add_removed(project->arena, gate);
    return 0;
}

int check_judge(Project *project, const CheckRequest *check, Gate *gate, Error *first,
                Error *error) {
    *gate = (Gate){check->rules};
    TRY(project_file_load(project, &gate->rules.file, error));
    if (check->shards > 0) {
        return check_all_shards(project, *check, gate, first, error);
    }
    return check->request.sampling.shard.count > 0
               ? check_one_shard(project, check, gate, first, error)
               : check_whole(project, check, gate, first, error);
}
