#include "cli/refs.h"

#include "base/format.h"
#include "db/benchmarks.h"
#include "db/experiments.h"
#include "db/goals.h"
#include "db/runs.h"

#include <stdlib.h>
#include <string.h>

static const unsigned all_but_controls = BIT(ROLE_MEASURED) | BIT(ROLE_VERSUS) | BIT(ROLE_IMPORTED);

typedef struct {
    Context *context;
    Notebook *notebook;
    const char *benchmark; /* the one to stay within, or NULL */
    const char *preferred; /* that one, else the default; NULL in an empty notebook */
} Lookup;

static bool is_numbered(const char *text, char letter) {
    return text[0] == letter && text[1] && !text[1 + strspn(text + 1, "0123456789")];
}

bool ref_is_reserved(const char *text) {
    return is_numbered(text, 'r') || is_numbered(text, 'e') || text_equal(text, "baseline") ||
           text_equal(text, "last");
}

int ref_check_label(const char *label, Error *error) {
    bool is_head = text_equal(label, "HEAD");
    if (is_head || ref_is_reserved(label)) {
        error_set(error, ERROR_USAGE, "the label '%s' already means %s", label,
                  is_head ? "a git revision" : "a run or an experiment");
        return FAIL_HINT(error, "choose another, such as '%s-try'", label);
    }
    return 0;
}

static int fail_unknown(const Lookup *lookup, const char *what, Error *error) {
    error_set(error, ERROR_USAGE, "there is no %s", what);
    return lookup->preferred ? FAIL_HINT(error, "`benchbook log` lists the runs and experiments")
                             : FAIL_HINT(error, "time something first: %s",
                                         context_first_command(lookup->context));
}

/* Prefers the default benchmark to others, and a complete run to one that is not. */
static int find_latest(const Lookup *lookup, RunFilter filter, int64_t *id, Error *error) {
    const unsigned statuses[] = {BIT(RUN_COMPLETE), 0};
    const char *const benchmarks[] = {lookup->preferred, lookup->benchmark};
    *id = 0;
    for (size_t i = 0; !*id && i < COUNT_OF(benchmarks) * COUNT_OF(statuses); i++) {
        filter.benchmark = benchmarks[i / COUNT_OF(statuses)];
        filter.statuses = statuses[i % COUNT_OF(statuses)];
        TRY(db_find_run(lookup->notebook, &filter, id, error));
    }
    return 0;
}

static int resolve_run(const Lookup *lookup, const char *text, Ref *ref, Error *error) {
    Run *run = NULL;
    TRY(db_load_run(lookup->notebook, lookup->context->arena, strtoll(text + 1, NULL, 10),
                    RUN_WITHOUT_SAMPLES, &run, error));
    if (!run) {
        return fail_unknown(lookup, text_printf(lookup->context->arena, "run %s", text), error);
    }
    ref->run_id = run->id;
    return 0;
}

static int resolve_experiment(const Lookup *lookup, const char *text, Ref *ref, Error *error) {
    Arena *arena = lookup->context->arena;
    Experiment *experiment = NULL;
    TRY(db_load_experiment(lookup->notebook, arena, strtoll(text + 1, NULL, 10), &experiment,
                           error));
    if (!experiment) {
        return fail_unknown(lookup, text_printf(arena, "experiment %s", text), error);
    }
    ref->experiment_id = experiment->id;
    return db_find_run(lookup->notebook, &(RunFilter){.experiment_id = experiment->id},
                       &ref->run_id, error);
}

static int resolve_word(const Lookup *lookup, const char *text, Ref *ref, Error *error) {
    bool is_last = text_equal(text, "last");
    if (is_last) {
        RunFilter filter = {.benchmark = lookup->benchmark, .roles = all_but_controls};
        TRY(db_find_run(lookup->notebook, &filter, &ref->run_id, error));
    } else {
        TRY(db_find_baseline(lookup->notebook, lookup->preferred, &ref->run_id, error));
    }
    if (ref->run_id) {
        return 0;
    }
    const char *benchmark = is_last ? lookup->benchmark : lookup->preferred;
    return fail_unknown(lookup,
                        text_printf(lookup->context->arena, "%s%s%s yet",
                                    is_last ? "run" : "baseline", benchmark ? " of " : "",
                                    benchmark ? benchmark : ""),
                        error);
}

/* A run of the commit as it is comes before one with edits on top of it. */
static int find_at_revision(const Lookup *lookup, Ref *ref, Error *error) {
    RunFilter filter = {
        .commit = ref->code.commit, .roles = all_but_controls, .without_edits = true};
    TRY(find_latest(lookup, filter, &ref->run_id, error));
    if (!ref->run_id && ref->code.tree) {
        RunFilter same_code = {.tree = ref->code.tree, .roles = all_but_controls};
        TRY(find_latest(lookup, same_code, &ref->run_id, error));
    }
    filter.without_edits = false;
    return ref->run_id ? 0 : find_latest(lookup, filter, &ref->run_id, error);
}

/* The branch may be younger than the label, so this is said where the name is used. */
static void warn_if_revision(Context *context, const char *label, int64_t run_id) {
    Code code;
    Error ignored;
    if (context->repo && vcs_resolve(context->repo, context->arena, label, &code, &ignored) == 0) {
        doc_warn(context->page, "ambiguous-ref",
                 text_printf(context->arena,
                             "'%s' is taken as the label of %s; for the git revision, write %s~0",
                             label, format_id('r', run_id).text, label));
    }
}

static int resolve_name(const Lookup *lookup, const char *text, Ref *ref, Error *error) {
    Context *context = lookup->context;
    TRY(find_latest(lookup, (RunFilter){.label = text}, &ref->run_id, error));
    if (ref->run_id) {
        warn_if_revision(context, text, ref->run_id);
        return 0;
    }
    Error unresolved = {.kind = ERROR_USAGE};
    if (context->repo &&
        vcs_resolve(context->repo, context->arena, text, &ref->code, &unresolved) == 0) {
        ref->is_revision = true;
        return find_at_revision(lookup, ref, error);
    }
    /* A merged or rebased run can be of a commit that this repository lacks. */
    TRY(find_latest(lookup, (RunFilter){.commit = text, .roles = all_but_controls}, &ref->run_id,
                    error));
    if (ref->run_id) {
        return 0;
    }
    if (unresolved.kind != ERROR_USAGE) {
        *error = unresolved;
        return -1;
    }
    error_set(error, ERROR_USAGE, "'%s' is not a run, an experiment%s", text,
              context->repo ? ", a label or a git revision" : " or a label");
    return FAIL_HINT(error, "`benchbook log` lists what is recorded%s%s",
                     *unresolved.hint ? "; " : "", unresolved.hint);
}

int ref_resolve(Context *context, const char *benchmark, const char *text, Ref *ref, Error *error) {
    *ref = (Ref){0};
    Lookup lookup = {context, .benchmark = benchmark};
    TRY(context_notebook(context, &lookup.notebook, error));
    if (!benchmark && option_given(context, "benchmark")) {
        TRY(context_benchmark(context, &lookup.benchmark, error));
    }
    BenchmarkList all;
    TRY(db_list_benchmarks(lookup.notebook, context->arena, &all, error));
    lookup.preferred = lookup.benchmark || !all.count ? lookup.benchmark : all.items[0].name;

    if (is_numbered(text, 'r')) {
        return resolve_run(&lookup, text, ref, error);
    }
    if (is_numbered(text, 'e')) {
        return resolve_experiment(&lookup, text, ref, error);
    }
    if (text_equal(text, "last") || text_equal(text, "baseline")) {
        return resolve_word(&lookup, text, ref, error);
    }
    return resolve_name(&lookup, text, ref, error);
}

int ref_require_run(const Ref *ref, const char *text, Error *error) {
    if (ref->run_id) {
        return 0;
    }
    if (ref->is_revision) {
        error_set(error, ERROR_USAGE, "no run was measured at %s (%.7s)", text, ref->code.commit);
        return FAIL_HINT(error, "measure it with: benchbook run --at %s", text);
    }
    error_set(error, ERROR_USAGE, "%s has no run yet", text);
    return FAIL_HINT(error, "make the change, then: benchbook run");
}

int ref_load_run(Context *context, const char *text, Run **run, Error *error) {
    Ref ref;
    TRY(ref_resolve(context, NULL, text, &ref, error));
    return ref_load(context, &ref, text, run, error);
}

int ref_load(Context *context, const Ref *ref, const char *text, Run **run, Error *error) {
    TRY(ref_require_run(ref, text, error));
    TRY(db_load_run(context->notebook, context->arena, ref->run_id, RUN_WITH_SAMPLES, run, error));
    return *run ? 0 : FAIL(error, ERROR_SYSTEM, "the run that %s means is missing", text);
}
