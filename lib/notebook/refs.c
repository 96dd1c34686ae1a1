#include "notebook/refs.h"

#include "base/format.h"
#include "db/experiments.h"
#include "db/uids.h"
#include "notebook/benchmarks.h"
#include "notebook/run_queries.h"
#include "vcs/history.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHORTEST_UID = 6,
};

typedef struct {
    Project *project;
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
                                         project_first_command(lookup->project));
}

static int find_latest(const Lookup *lookup, RunFilter query, Ref *ref, Error *error) {
    return run_find_preferred(lookup->project, query, lookup->preferred, lookup->benchmark,
                              &ref->run_id, error);
}

static int resolve_run(const Lookup *lookup, const char *text, Ref *ref, Error *error) {
    Run *run = NULL;
    TRY(db_load_run(lookup->project->notebook, lookup->project->arena, strtoll(text + 1, NULL, 10),
                    RUN_WITHOUT_SAMPLES, &run, error));
    if (!run) {
        return fail_unknown(lookup, text_printf(lookup->project->arena, "run %s", text), error);
    }
    ref->run_id = run->id;
    return 0;
}

static int fail_ambiguous(Arena *arena, const char *text, const UidMatchList *matches,
                          const char *commit, Error *error) {
    StringList meanings = {0};
    EACH (match, matches) {
        LIST_ADD(arena, &meanings,
                 text_printf(arena, "%s (%s)",
                             format_id(match->is_experiment ? 'e' : 'r', match->id).text,
                             match->uid));
    }
    if (commit) {
        LIST_ADD(arena, &meanings, text_printf(arena, "the commit %s", commit));
    }
    error_set(error, ERROR_USAGE, "'%s' is ambiguous: it could be %s", text,
              strings_join(arena, &meanings, " or "));
    return FAIL_HINT(error, "give more of the id");
}

/* Leaves `ref` empty when no unique id starts so. */
static int resolve_uid(Project *project, const char *text, Ref *ref, Error *error) {
    UidMatchList matches = {0};
    if (strlen(text) >= SHORTEST_UID && !text[strspn(text, "0123456789abcdef")]) {
        TRY(db_match_uid(project->notebook, project->arena, text, &matches, error));
    }
    if (matches.count == 0) {
        return 0;
    }
    Code code;
    bool is_commit = project->repo &&
                     vcs_resolve(project->repo, project->arena, text, &code, IGNORED_ERROR) == 0;
    if (matches.count > 1 || is_commit) {
        return fail_ambiguous(project->arena, text, &matches, is_commit ? code.commit : NULL,
                              error);
    }
    if (!matches.items[0].is_experiment) {
        ref->run_id = matches.items[0].id;
        return 0;
    }
    ref->experiment_id = matches.items[0].id;
    return run_find(project, runs_of_experiment(ref->experiment_id), &ref->run_id, error);
}

static bool names_record(const Ref *ref) {
    return ref->run_id || ref->experiment_id;
}

static int resolve_experiment(const Lookup *lookup, const char *text, Ref *ref, Error *error) {
    Arena *arena = lookup->project->arena;
    Experiment *experiment = NULL;
    TRY(db_load_experiment(lookup->project->notebook, arena, strtoll(text + 1, NULL, 10),
                           &experiment, error));
    if (!experiment) {
        /* A unique id can start with an e and go on in digits. */
        TRY(resolve_uid(lookup->project, text, ref, error));
        return names_record(ref)
                   ? 0
                   : fail_unknown(lookup, text_printf(arena, "experiment %s", text), error);
    }
    ref->experiment_id = experiment->id;
    return run_find(lookup->project, runs_of_experiment(experiment->id), &ref->run_id, error);
}

static int resolve_word(const Lookup *lookup, const char *text, Ref *ref, Error *error) {
    bool is_last = text_equal(text, "last");
    if (is_last) {
        TRY(run_find(lookup->project, runs_last(lookup->benchmark), &ref->run_id, error));
    } else {
        TRY(run_find_baseline(lookup->project, lookup->preferred, &ref->run_id, error));
    }
    if (ref->run_id) {
        return 0;
    }
    const char *benchmark = is_last ? lookup->benchmark : lookup->preferred;
    return fail_unknown(lookup,
                        text_printf(lookup->project->arena, "%s%s%s yet",
                                    is_last ? "run" : "baseline", benchmark ? " of " : "",
                                    benchmark ? benchmark : ""),
                        error);
}

/* A run of the commit as it is comes before one with edits on top of it. */
static int find_at_revision(const Lookup *lookup, Ref *ref, Error *error) {
    TRY(find_latest(lookup, runs_at_commit(ref->code.commit, false), ref, error));
    if (!ref->run_id && ref->code.tree) {
        TRY(find_latest(lookup, runs_with_tree(ref->code.tree), ref, error));
    }
    return ref->run_id ? 0
                       : find_latest(lookup, runs_at_commit(ref->code.commit, true), ref, error);
}

/* The branch may be younger than the label, so this is said where the name is used. */
static void warn_if_revision(Project *project, const char *label, int64_t run_id) {
    Code code;
    if (project->repo &&
        vcs_resolve(project->repo, project->arena, label, &code, IGNORED_ERROR) == 0) {
        project_warn(project, "ambiguous-ref",
                     "'%s' is taken as the label of %s; for the git revision, write %s~0", label,
                     format_id('r', run_id).text, label);
    }
}

static int resolve_name(const Lookup *lookup, const char *text, Ref *ref, Error *error) {
    Project *project = lookup->project;
    TRY(find_latest(lookup, runs_labelled(text), ref, error));
    if (ref->run_id) {
        warn_if_revision(project, text, ref->run_id);
        return 0;
    }
    TRY(resolve_uid(project, text, ref, error));
    if (names_record(ref)) {
        return 0;
    }
    Error unresolved = {.kind = ERROR_USAGE};
    if (project->repo &&
        vcs_resolve(project->repo, project->arena, text, &ref->code, &unresolved) == 0) {
        ref->is_revision = true;
        return find_at_revision(lookup, ref, error);
    }
    /* A merged or rebased run can be of a commit that this repository lacks. */
    TRY(find_latest(lookup, runs_at_commit(text, true), ref, error));
    if (ref->run_id) {
        return 0;
    }
    if (unresolved.kind != ERROR_USAGE || (project->repo && vcs_names_merge_base(text))) {
        *error = unresolved;
        return -1;
    }
    error_set(error, ERROR_USAGE, "'%s' is not a run, an experiment%s", text,
              project->repo ? ", a label or a git revision" : " or a label");
    return FAIL_HINT(error, "`benchbook log` lists what is recorded%s%s",
                     *unresolved.hint ? "; " : "", unresolved.hint);
}

int ref_resolve(Project *project, const char *benchmark, const char *text, Ref *ref, Error *error) {
    *ref = (Ref){0};
    Lookup lookup = {project, .benchmark = benchmark};
    TRY(project_open_notebook(project, error));
    if (!benchmark) {
        TRY(project_named_benchmark(project, &lookup.benchmark, error));
    }
    BenchmarkList all;
    TRY(db_list_benchmarks(lookup.project->notebook, project->arena, &all, error));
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

int ref_load_run(Project *project, const char *text, Run **run, Error *error) {
    Ref ref;
    TRY(ref_resolve(project, NULL, text, &ref, error));
    return ref_load(project, &ref, text, run, error);
}

int ref_load(Project *project, const Ref *ref, const char *text, Run **run, Error *error) {
    TRY(ref_require_run(ref, text, error));
    TRY(db_load_run(project->notebook, project->arena, ref->run_id, RUN_WITH_SAMPLES, run, error));
    return *run ? 0 : FAIL(error, ERROR_SYSTEM, "the run that %s means is missing", text);
}
