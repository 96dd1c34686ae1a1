#include "session/check_judging.h"

#include "notebook/criteria_choice.h"
#include "notebook/judging.h"
#include "notebook/project_file.h"
#include "notebook/refs.h"
#include "notebook/standing.h"
#include "vcs/history.h"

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

int check_look_at_base(Project *project, const Request *request, Gate *gate, Error *error) {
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

int check_require_revision(Project *project, const char *against, const char **commit,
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

int check_judge_entry(Project *project, const CheckRequest *check, Gate *gate, GateEntry *entry,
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

void check_note_problem(Arena *arena, const Error *error, bool is_one_of_several, GateEntry *entry,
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

void check_add_removed(Arena *arena, Gate *gate) {
    EACH (change, &gate->changes) {
        if (!change->key && change->kind == FILE_REMOVED) {
            gate_add(arena, gate, (GateEntry){change->benchmark, .is_removed = true});
        }
    }
}
