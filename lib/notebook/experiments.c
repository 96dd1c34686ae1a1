#include "notebook/experiments.h"

#include "base/clock.h"
#include "base/format.h"
#include "base/random.h"
#include "db/experiments.h"
#include "notebook/benchmarks.h"
#include "notebook/criteria_choice.h"
#include "notebook/parts.h"
#include "notebook/refs.h"
#include "notebook/run_queries.h"
#include "stats/verdict.h"

#include <math.h>
#include <string.h>

static int check_text(const char *what, const char *text, Error *error) {
    if (text[strspn(text, " \t\r\n")]) {
        return 0;
    }
    error_set(error, ERROR_USAGE, "the %s is empty", what);
    return FAIL_HINT(error, "write a sentence, in quotes");
}

/* That of the named benchmark; with none named, of the default one, else the newest of any. */
static int find_open(Project *project, Experiment **experiment, Error *error) {
    BenchmarkList benchmarks;
    TRY(db_list_benchmarks(project->notebook, project->arena, &benchmarks, error));
    bool is_named = project->benchmark != NULL;
    const char *benchmark = NULL;
    if (is_named || benchmarks.count > 0) {
        TRY(project_benchmark(project, &benchmark, error));
    }
    TRY(db_find_open_experiment(project->notebook, project->arena, benchmark, experiment, error));
    return *experiment || is_named ? 0
                                   : db_find_open_experiment(project->notebook, project->arena,
                                                             NULL, experiment, error);
}

static int predict(Project *project, Experiment *experiment, Error *error) {
    Run *before = NULL;
    if (parts_have_names(&experiment->parts)) {
        TRY(db_load_run(project->notebook, project->arena, experiment->before_id, RUN_WITH_SAMPLES,
                        &before, error));
    }
    bool is_given = !isnan(experiment->expect);
    TRY(parts_predict(project, before, experiment, error));
    if (experiment->expect <= 1) {
        error_set(error, ERROR_USAGE, "%s %.4g×, and a prediction must be above 1×",
                  is_given ? "--expect is" : "the parts together give", experiment->expect);
        return FAIL_HINT(error, "a speedup is time before ÷ time after: half the time is 2x");
    }
    return 0;
}

/* They cannot change afterwards, so a slip is caught now. Instructions can always be simulated. */
static int check_criteria(Project *project, const Experiment *experiment, Error *error) {
    const Criteria *criteria = &experiment->criteria;
    TRY(criteria_check(criteria, error));
    if (experiment->parts.count > 0 && criteria->judged &&
        !criteria_are_default(&(Criteria){criteria->judged})) {
        error_set(error, ERROR_USAGE, "--part predicts wall time, but --judge is %s",
                  criteria->judged);
        return FAIL_HINT(error, "give the prediction with --expect");
    }
    Run *before = NULL;
    if (!criteria_are_default(criteria)) {
        TRY(db_load_run(project->notebook, project->arena, experiment->before_id, RUN_WITH_SAMPLES,
                        &before, error));
    }
    StringList names = criteria_metrics(project->arena, criteria);
    for (size_t i = 0; before && i < names.count; i++) {
        if (!text_equal(names.items[i], metric_name(METRIC_INSTRUCTIONS))) {
            TRY(criteria_require_metric(project->arena, before, i == 0 ? "--judge" : "--limit",
                                        names.items[i], error));
        }
    }
    return 0;
}

static int store(Project *project, Experiment *experiment, Experiment **closed, Error *error) {
    Notebook *notebook = project->notebook;
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(notebook, &transaction, error));
    TRY(db_find_open_experiment(notebook, project->arena, experiment->benchmark, closed, error));
    experiment->opened_at = timestamp_now(project->arena);
    TRY(db_insert_experiment(notebook, experiment, error));
    if (experiment->benchmark) {
        TRY(db_use_benchmark(notebook, &(Benchmark){experiment->benchmark}, error));
    }
    return db_commit(&transaction, error);
}

int experiment_open(Project *project, const char *before_ref, Opening *opening, Error *error) {
    Experiment *experiment = &opening->experiment;
    const Before *before = &opening->before;
    experiment->uid = random_uid(project->arena);
    experiment->author = vcs_author(project->repo, project->arena);
    TRY(check_text("hypothesis", experiment->text, error));
    TRY(before_choose(project, before_ref, &opening->before, error));
    experiment->benchmark = before->benchmark;
    experiment->before_id = before->run ? before->run->id : 0;
    TRY(check_criteria(project, experiment, error));
    TRY(predict(project, experiment, error));
    if (before->is_revision) {
        experiment->before_commit = before->code.commit;
        TRY(vcs_keep(project->repo, &before->code, error));
    }
    return store(project, experiment, &opening->closed, error);
}

static int find_named(Project *project, const char *text, Experiment **experiment, Error *error) {
    Ref ref;
    TRY(ref_resolve(project, NULL, text, &ref, error));
    TRY(db_load_experiment(project->notebook, project->arena, ref.experiment_id, experiment,
                           error));
    if (!*experiment) {
        error_set(error, ERROR_USAGE, "--experiment: '%s' is not an experiment", text);
        return FAIL_HINT(error, "name one by its number, such as e3");
    }
    return 0;
}

static int require_undecided(const Experiment *experiment, Error *error) {
    if (experiment->decision == DECISION_NONE) {
        return 0;
    }
    Formatted id = format_id('e', experiment->id);
    error_set(error, ERROR_USAGE, "%s is concluded already: %s", id.text,
              decision_names[experiment->decision]);
    return FAIL_HINT(error, "add second thoughts with: benchbook note %s TEXT", id.text);
}

static int decide(Project *project, Conclusion *conclusion, Error *error) {
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(project->notebook, &transaction, error));
    /* Another process may have concluded it while this one waited for its turn. */
    TRY(find_named(project, format_id('e', conclusion->experiment->id).text,
                   &conclusion->experiment, error));
    Experiment *experiment = conclusion->experiment;
    if (!conclusion->reverts || experiment->decision != DECISION_DISCARD ||
        !text_is_empty(conclusion->text)) {
        TRY(require_undecided(experiment, error));
        experiment->decision = conclusion->decision;
        experiment->conclusion = text_is_empty(conclusion->text) ? NULL : conclusion->text;
        experiment->closed_at = timestamp_now(project->arena);
        TRY(db_update_experiment(project->notebook, experiment, error));
    }
    if (conclusion->reverts) {
        TRY(experiment_revert(project, experiment, &conclusion->reversal, error));
    }
    if (db_commit(&transaction, error) < 0) {
        const char *undo = conclusion->reversal.undo;
        return undo ? FAIL_HINT(error, "the files were put back; to undo that: %s", undo) : -1;
    }
    return 0;
}

int experiment_conclude(Project *project, Conclusion *conclusion, Error *error) {
    if (conclusion->named) {
        TRY(find_named(project, conclusion->named, &conclusion->experiment, error));
    } else {
        TRY(find_open(project, &conclusion->experiment, error));
    }
    if (!conclusion->experiment) {
        error_set(error, ERROR_USAGE, "no experiment is open");
        return FAIL_HINT(error, "open one with `benchbook hypothesis TEXT`, or name an undecided "
                                "one with --experiment");
    }
    if (conclusion->reverts) {
        TRY(revert_ask_consent(project, conclusion->experiment, error));
    }
    return decide(project, conclusion, error);
}

/* The open experiment, else the last run; failing both, the note is about neither. */
static int find_usual_subject(Project *project, Note *note, Error *error) {
    Experiment *experiment = NULL;
    TRY(find_open(project, &experiment, error));
    if (experiment) {
        note->experiment_id = experiment->id;
        return 0;
    }
    TRY(project_named_benchmark(project, &note->benchmark, error));
    return run_find(project, runs_last(note->benchmark), &note->run_id, error);
}

static int find_named_subject(Project *project, const char *text, Note *note, Error *error) {
    Ref ref;
    TRY(ref_resolve(project, NULL, text, &ref, error));
    note->experiment_id = ref.experiment_id;
    note->run_id = ref.experiment_id ? 0 : ref.run_id;
    return ref.experiment_id ? 0 : ref_require_run(&ref, text, error);
}

static int adopt_benchmark(Project *project, Note *note, Error *error) {
    Run *run = NULL;
    Experiment *experiment = NULL;
    TRY(db_load_run(project->notebook, project->arena, note->run_id, RUN_WITHOUT_SAMPLES, &run,
                    error));
    TRY(db_load_experiment(project->notebook, project->arena, note->experiment_id, &experiment,
                           error));
    note->benchmark = run ? run->benchmark : experiment ? experiment->benchmark : note->benchmark;
    return 0;
}

int note_add(Project *project, const char *about, const char *text, Note *note, Error *error) {
    *note = (Note){.uid = random_uid(project->arena), .text = text};
    TRY(check_text("note", text, error));
    if (about) {
        TRY(find_named_subject(project, about, note, error));
    } else if (ref_is_reserved(text)) {
        error_set(error, ERROR_USAGE, "the note on %s has no text", text);
        return FAIL_HINT(error, "benchbook note %s \"what you noticed\"", text);
    } else {
        TRY(find_usual_subject(project, note, error));
    }
    TRY(adopt_benchmark(project, note, error));
    note->written_at = timestamp_now(project->arena);
    return db_insert_note(project->notebook, note, error);
}
