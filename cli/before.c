#include "cli/before.h"

#include "base/format.h"
#include "base/words.h"
#include "cli/project_file.h"
#include "cli/refs.h"
#include "cli/run_code.h"
#include "cli/standing.h"
#include "db/benchmarks.h"
#include "db/runs.h"
#include "model/amendment.h"

enum {
    MOST_NAMED_FILES = 6,
    MOST_RUNS_TRIED = 100,
};

/* With -b it may be one that has not run yet: the first of all, or one from benchbook.json. */
static int choose_benchmark(Context *context, const BenchmarkList *known, const char **benchmark,
                            Error *error) {
    *benchmark = option_value(context, "benchmark");
    if (!*benchmark) {
        int64_t run_id = 0;
        TRY(db_find_run(context->notebook, &(RunFilter){.roles = ~BIT(ROLE_VERSUS)}, &run_id,
                        error));
        bool has_default = known->count > 0 && (run_id || known->items[0].used_at);
        *benchmark = has_default ? known->items[0].name : NULL;
        return 0;
    }
    FileBenchmarkList saved;
    TRY(project_file_load(context, &saved, error));
    return project_file_find(&saved, *benchmark) || (known->count == 0 && **benchmark)
               ? 0
               : context_benchmark(context, benchmark, error);
}

static int load_run(Context *context, int64_t id, Before *before, Error *error) {
    Run *run = NULL;
    TRY(db_load_run(context->notebook, context->arena, id, RUN_WITHOUT_SAMPLES, &run, error));
    before->run = run;
    before->code = run ? run->code : (Code){0};
    return 0;
}

static int choose_named(Context *context, const char *text, Before *before, Error *error) {
    Ref ref;
    bool is_fixed = option_given(context, "benchmark");
    TRY(ref_resolve(context, is_fixed ? before->benchmark : NULL, text, &ref, error));
    TRY(load_run(context, ref.run_id, before, error));
    const Run *run = before->run;
    /* A run with edits on top of the revision, or of another benchmark, cannot stand for it. */
    if (ref.is_revision &&
        (!run || run->status != RUN_COMPLETE || !text_equal(run->benchmark, before->benchmark) ||
         (run->code.tree && !code_same(&run->code, &ref.code)))) {
        *before = (Before){before->benchmark, .is_revision = true, .code = ref.code};
        return 0;
    }
    if (!run) {
        return ref_require_run(&ref, text, error);
    }
    if (run->forgotten || run->status == RUN_FAILED || run->status == RUN_RUNNING) {
        error_set(error, ERROR_USAGE, "%s cannot be a \"before\": it is %s",
                  format_id('r', run->id).text,
                  run->forgotten              ? "forgotten"
                  : run->status == RUN_FAILED ? "a run that failed"
                                              : "still being measured");
        return FAIL_HINT(error, "choose another from `benchbook log`, or name a git revision");
    }
    before->benchmark = is_fixed ? before->benchmark : run->benchmark;
    return 0;
}

/* A merged run may be of code that only its own repository has. */
static bool is_foreign(const Context *context, const Run *run) {
    return context->repo && run && run->code.snapshot &&
           !vcs_has_commit(context->repo, run->code.snapshot);
}

/* The current run, unless its code cannot be rebuilt here and that of a recent one can. */
static int choose_recent(Context *context, Before *before, Error *error) {
    SCOPED_ARENA(scratch);
    const Run *current = NULL;
    TRY(standing_find_current(context, &scratch, before->benchmark, &current, error));
    RunFilter filter = {.benchmark = before->benchmark,
                        .roles = OWN_ROLES,
                        .statuses = BIT(RUN_COMPLETE),
                        .without_discarded = true,
                        .without_historic = current != NULL,
                        .limit = MOST_RUNS_TRIED};
    IdList ids = {0};
    TRY(db_find_runs(context->notebook, &scratch, &filter, &ids, error));
    int64_t first = current ? current->id : ids.count > 0 ? ids.items[0] : 0;
    TRY(load_run(context, first, before, error));
    for (size_t i = 0; i < ids.count && is_foreign(context, before->run); i++) {
        TRY(load_run(context, ids.items[i], before, error));
    }
    return is_foreign(context, before->run) ? load_run(context, first, before, error) : 0;
}

static int choose_default(Context *context, Before *before, Error *error) {
    RunFilter same_code = {.benchmark = before->benchmark,
                           .tree = before->work_tree.tree,
                           .roles = OWN_ROLES | BIT(ROLE_CONTROL),
                           .statuses = BIT(RUN_COMPLETE)};
    int64_t id = 0;
    TRY(same_code.tree ? db_find_run(context->notebook, &same_code, &id, error) : 0);
    return id != 0 ? load_run(context, id, before, error) : choose_recent(context, before, error);
}

static const Definition *remembered_definition(const BenchmarkList *known, const char *name) {
    EACH (benchmark, known) {
        if (text_equal(benchmark->name, name)) {
            return benchmark->definition;
        }
    }
    return NULL;
}

int before_choose(Context *context, const char *named, Before *before, Error *error) {
    *before = (Before){0};
    Notebook *notebook = NULL;
    BenchmarkList known;
    TRY(context_notebook(context, &notebook, error));
    TRY(db_list_benchmarks(notebook, context->arena, &known, error));
    TRY(choose_benchmark(context, &known, &before->benchmark, error));
    if (named) {
        TRY(choose_named(context, named, before, error));
    }
    before->remembered = remembered_definition(&known, before->benchmark);
    if (before->benchmark || named) {
        TRY(run_code_capture(context, before->remembered, &before->work_tree, error));
    }
    return named || !before->benchmark ? 0 : choose_default(context, before, error);
}

static void describe_code(Context *context, Node *page, const Before *before) {
    Arena *arena = context->arena;
    const char *code = code_describe(arena, &before->code);
    bool is_same = code_same(&before->code, &before->work_tree);
    StringList paths = {0};
    Error ignored;
    bool is_known =
        is_same || (before->code.snapshot && before->work_tree.snapshot &&
                    vcs_changed_paths(context->repo, arena, before->code.snapshot,
                                      before->work_tree.snapshot, &paths, &ignored) == 0);
    if (!is_known) {
        doc_field(page, "differs", NULL, cell_missing());
        doc_line(page, TONE_FAINT, "Before: %s. How the files differ from it is not known.", code);
        return;
    }
    Node *list = doc_only_for(doc_list(page, "differs"), AUDIENCE_JSON);
    EACH (path, &paths) {
        doc_field(list, "path", NULL, cell_text(*path));
    }
    if (paths.count == 0) {
        doc_line(page, TONE_FAINT, "Before: %s, the same code as the work tree.", code);
    } else {
        doc_line(page, TONE_DOUBTFUL, "Before: %s. The work tree differs from it in %zu file%s: %s",
                 code, paths.count, text_plural(paths.count),
                 strings_summarise(arena, &paths, MOST_NAMED_FILES));
    }
}

static void describe_definition(Arena *arena, Node *page, const Before *before) {
    const Run *run = before->run;
    if (!run || !run->definition || !before->remembered) {
        return;
    }
    StringList changes = definition_changes(arena, run->definition, before->remembered);
    if (changes.count > 0) {
        doc_line(page, TONE_DOUBTFUL, "The definition of %s differs from that of %s in: %s.",
                 before->benchmark, format_id('r', run->id).text,
                 strings_join(arena, &changes, ", "));
    }
}

void before_describe(Context *context, Node *page, const Before *before) {
    if (before->run || before->is_revision) {
        describe_code(context, page, before);
        describe_definition(context->arena, page, before);
    }
}

int before_describe_return(Context *context, const Experiment *experiment, Error *error) {
    Arena *arena = context->arena;
    int64_t tried_id = 0;
    Before before = {0};
    Before tried = {0};
    BenchmarkList known;
    RunFilter filter = {.experiment_id = experiment->id, .with_forgotten = true};
    TRY(db_find_run(context->notebook, &filter, &tried_id, error));
    TRY(load_run(context, tried_id, &tried, error));
    TRY(load_run(context, experiment->before_id, &before, error));
    TRY(db_list_benchmarks(context->notebook, arena, &known, error));
    const Definition *remembered = remembered_definition(&known, experiment->benchmark);
    if (!remembered || !tried.run || !before.run || !before.run->definition ||
        !definition_equal(remembered, tried.run->definition) ||
        definition_equal(remembered, before.run->definition)) {
        return 0;
    }
    const Definition *old = before.run->definition;
    StringList changes = definition_changes(arena, old, remembered);
    const char *folder = definition_get(old, SETTING_FOLDER);
    doc_line(
        context->page, TONE_DOUBTFUL,
        "%s still has the discarded definition (%s). To go back, in %s:", experiment->benchmark,
        strings_join(arena, &changes, ", "), folder ? folder : "the project's top folder");
    doc_line(context->page, TONE_PLAIN, "  benchbook run %s %s",
             words_quote(arena, experiment->benchmark),
             definition_amendment(arena, remembered, old));
    return 0;
}
