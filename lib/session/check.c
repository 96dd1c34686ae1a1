#include "session/check.h"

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

static int gather(Project *project, const CheckRequest *check, Gate *gate, GateEntry *entry,
                  Error *error) {
    Arena *arena = project->arena;
    const Request *request = &check->request;
    if (request->against) {
        /* Asked for by name, or from before there was a file, old code is at least tried. */
        bool is_new =
            check->all && gate->base_has_file && is_changed(gate, entry->name, FILE_ADDED);
        TRY(check_measure(project, request, (CheckNeeds){is_new, check->with_goals}, entry, error));
    } else {
        TRY(load_candidate(project, entry->name, &entry->run, error));
    }
    Run *run = entry->run;
    if (entry->is_untouched) {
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

int check_judge(Project *project, const CheckRequest *check, Gate *gate, Error *first,
                Error *error) {
    StringList names = {0};
    *gate = (Gate){check->rules};
    TRY(project_file_load(project, &gate->rules.file, error));
    TRY(look_at_base(project, &check->request, gate, error));
    TRY(choose_names(project, check, gate, &names, error));
    if (check->with_goals) {
        TRY(require_a_goal(project, &names, error));
    }
    EACH (name, &names) {
        GateEntry entry = {*name, gate->rules};
        if (gather(project, check, gate, &entry, error) < 0) {
            bool is_misuse = !entry.run && names.count == 1 && error->kind == ERROR_USAGE;
            if (signals_caught() || !entry.name || is_misuse) {
                return -1;
            }
            entry.problem = text_printf(project->arena, "%s%s%s", error->message,
                                        *error->hint ? "; " : "", error->hint);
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
    EACH (change, &gate->changes) {
        if (check->all && !change->key && change->kind == FILE_REMOVED) {
            gate_add(project->arena, gate, (GateEntry){change->benchmark, .is_removed = true});
        }
    }
    return 0;
}
