#include "cli/before.h"

#include "base/format.h"
#include "cli/project_file.h"
#include "cli/refs.h"
#include "cli/run_code.h"
#include "db/benchmarks.h"
#include "db/runs.h"

enum {
    MOST_NAMED_FILES = 6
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
    bool is_saved = false;
    EACH (entry, &saved) {
        is_saved = is_saved || text_equal(entry->name, *benchmark);
    }
    return is_saved || (known->count == 0 && **benchmark)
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

static int choose_default(Context *context, Before *before, Error *error) {
    const unsigned own = BIT(ROLE_MEASURED) | BIT(ROLE_IMPORTED);
    const RunFilter preferences[] = {
        {.tree = before->work_tree.tree, .roles = own | BIT(ROLE_CONTROL)},
        {.roles = own, .without_discarded = true, .without_historic = true},
        {.roles = own, .without_discarded = true},
    };
    int64_t id = 0;
    for (size_t i = before->work_tree.tree ? 0 : 1; !id && i < COUNT_OF(preferences); i++) {
        RunFilter filter = preferences[i];
        filter.benchmark = before->benchmark;
        filter.statuses = BIT(RUN_COMPLETE);
        TRY(db_find_run(context->notebook, &filter, &id, error));
    }
    return load_run(context, id, before, error);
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
    const Definition *definition = NULL;
    EACH (benchmark, &known) {
        if (text_equal(benchmark->name, before->benchmark)) {
            definition = benchmark->definition;
        }
    }
    if (before->benchmark || named) {
        TRY(run_code_capture(context, definition, &before->work_tree, NULL, error));
    }
    return named || !before->benchmark ? 0 : choose_default(context, before, error);
}

void before_describe(Context *context, Node *page, const Before *before) {
    Arena *arena = context->arena;
    if (!before->run && !before->is_revision) {
        return;
    }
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
