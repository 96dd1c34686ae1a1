#include "notebook/before.h"

#include "base/format.h"
#include "notebook/benchmarks.h"
#include "notebook/current.h"
#include "notebook/foreign_code.h"
#include "notebook/project_file.h"
#include "notebook/refs.h"
#include "notebook/replications.h"
#include "notebook/run_queries.h"
#include "notebook/work_tree.h"

enum {
    MOST_RUNS_TRIED = 100,
};

/* With -b it may be one that has not run yet: the first of all, or one from benchbook.json. */
static int choose_benchmark(Project *project, const BenchmarkList *known, const char **benchmark,
                            Error *error) {
    *benchmark = project->benchmark;
    if (!*benchmark) {
        int64_t run_id = 0;
        TRY(run_find(project, runs_of_versus(NULL, false), &run_id, error));
        bool has_default = known->count > 0 && (run_id || known->items[0].used_at);
        *benchmark = has_default ? known->items[0].name : NULL;
        return 0;
    }
    FileBenchmarkList saved;
    TRY(project_file_load(project, &saved, error));
    return file_benchmark_find(&saved, *benchmark) || (known->count == 0 && **benchmark)
               ? 0
               : project_benchmark(project, benchmark, error);
}

static int load_run(Project *project, int64_t id, Before *before, Error *error) {
    Run *run = NULL;
    TRY(db_load_run(project->notebook, project->arena, id, RUN_WITHOUT_SAMPLES, &run, error));
    before->run = run;
    before->code = run ? run->code : (Code){0};
    return 0;
}

static int choose_named(Project *project, const char *text, Before *before, Error *error) {
    Ref ref;
    bool is_fixed = project->benchmark != NULL;
    TRY(ref_resolve(project, is_fixed ? before->benchmark : NULL, text, &ref, error));
    TRY(load_run(project, ref.run_id, before, error));
    const Run *run = before->run;
    /* A run with edits on top of the revision, or of another benchmark, cannot stand for it. */
    if (ref.is_revision && (!run || run->status != RUN_COMPLETE || run_code_changed(run) ||
                            (!run->code.tree && !code_is_plain_commit(&run->code)) ||
                            !text_equal(run->benchmark, before->benchmark) ||
                            (run->code.tree && !code_same(&run->code, &ref.code)))) {
        *before = (Before){before->benchmark, .is_revision = true, .code = ref.code};
        return 0;
    }
    if (!run) {
        return ref_require_run(&ref, text, error);
    }
    TRY(replication_refuse(run, "a \"before\"", error));
    if (run->forgotten || run->of_history || run_code_changed(run) || run->status == RUN_FAILED ||
        run->status == RUN_RUNNING) {
        error_set(error, ERROR_USAGE, "%s cannot be a \"before\": it is %s",
                  format_id('r', run->id).text,
                  run->forgotten              ? "forgotten"
                  : run->of_history           ? "part of a history"
                  : run_code_changed(run)     ? "a run during which the code changed"
                  : run->status == RUN_FAILED ? "a run that failed"
                                              : "still being measured");
        return FAIL_HINT(error, "choose another from `benchbook log`, or name a git revision");
    }
    before->benchmark = is_fixed ? before->benchmark : run->benchmark;
    return 0;
}

/* A merged run may be of code that only its own repository has, or of a colleague's edits. */
static bool is_foreign(const Project *project, const Run *run) {
    if (!project->repo || !run || !run->code.snapshot) {
        return false;
    }
    bool is_pulled = false;
    foreign_code_is_pulled(project, &run->code, &is_pulled, &(int64_t){0}, IGNORED_ERROR);
    return is_pulled || !vcs_has_commit(project->repo, run->code.snapshot);
}

/* The current run, unless its code cannot be rebuilt here and that of a recent one can. */
static int choose_recent(Project *project, Before *before, Error *error) {
    SCOPED_ARENA(scratch);
    const Run *current = NULL;
    TRY(current_run_load(project, &scratch, before->benchmark, &current, NULL, error));
    IdList ids = {0};
    TRY(runs_find(project, &scratch,
                  runs_fit_for_before(before->benchmark, !current, MOST_RUNS_TRIED), &ids, error));
    int64_t first = current ? current->id : ids.count > 0 ? ids.items[0] : 0;
    TRY(load_run(project, first, before, error));
    for (size_t i = 0; i < ids.count && is_foreign(project, before->run); i++) {
        TRY(load_run(project, ids.items[i], before, error));
    }
    return is_foreign(project, before->run) ? load_run(project, first, before, error) : 0;
}

static int choose_default(Project *project, Before *before, Error *error) {
    int64_t id = 0;
    if (before->work_tree.tree) {
        TRY(run_find(project, runs_of_code(before->benchmark, before->work_tree.tree, true), &id,
                     error));
    }
    return id != 0 ? load_run(project, id, before, error) : choose_recent(project, before, error);
}

int before_choose(Project *project, const char *named, Before *before, Error *error) {
    *before = (Before){0};
    BenchmarkList known;
    TRY(db_list_benchmarks(project->notebook, project->arena, &known, error));
    TRY(choose_benchmark(project, &known, &before->benchmark, error));
    if (named) {
        TRY(choose_named(project, named, before, error));
    }
    before->remembered = benchmarks_definition(&known, before->benchmark);
    if (before->benchmark || named) {
        TRY(work_tree_capture(project, before->remembered, &before->work_tree, error));
    }
    return named || !before->benchmark ? 0 : choose_default(project, before, error);
}

bool before_differs_in(Project *project, const Before *before, StringList *paths) {
    *paths = (StringList){0};
    return code_same(&before->code, &before->work_tree) ||
           (before->code.snapshot && before->work_tree.snapshot &&
            vcs_changed_paths(project->repo, project->arena, before->code.snapshot,
                              before->work_tree.snapshot, paths, IGNORED_ERROR) == 0);
}

int before_find_way_back(Project *project, const Experiment *experiment,
                         const Definition **discarded, const Definition **old, Error *error) {
    Run *tried = NULL;
    Before before = {0};
    BenchmarkList known;
    TRY(run_load_first(project, project->arena, runs_tried_for(experiment->id), RUN_WITHOUT_SAMPLES,
                       &tried, error));
    TRY(load_run(project, experiment->before_id, &before, error));
    TRY(db_list_benchmarks(project->notebook, project->arena, &known, error));
    *discarded = benchmarks_definition(&known, experiment->benchmark);
    bool lingers = *discarded && tried && before.run &&
                   definition_equal(*discarded, tried->definition) &&
                   !definition_equal(*discarded, before.run->definition);
    *old = lingers ? before.run->definition : NULL;
    return 0;
}
