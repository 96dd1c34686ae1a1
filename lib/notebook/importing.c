#include "notebook/importing.h"

#include "base/clock.h"
#include "base/file.h"
#include "db/benchmarks.h"
#include "db/experiments.h"
#include "notebook/refs.h"
#include "notebook/run_queries.h"

static int result_file_open(const char *path, Source **source, Error *error) {
    if (file_is_folder(path)) {
        error_set(error, ERROR_SYSTEM, "%s is a folder", path);
        return FAIL_HINT(error, "name the files in it; criterion.rs keeps its samples in "
                                "target/criterion/NAME/new/sample.json");
    }
    return source_open(path, source, error);
}

static int result_file_read(Arena *arena, const TableOptions *options, Source *source, Run **run,
                            Error *error) {
    if (merging_recognises(source)) {
        error_set(error, ERROR_USAGE, "%s holds a notebook's records, not one run's results",
                  source_name(source));
        return FAIL_HINT(error, "merge it with `benchbook import`, then name its runs");
    }
    return timings_read(arena, source, options, run, error);
}

static void close_files(ImportedFileList *files) {
    EACH (file, files) {
        source_close(&file->records);
    }
}

static int find_code(Project *project, const ImportRequest *request, Code *code, Error *error) {
    const char *revision = request->commit;
    if (revision && !project->repo) {
        error_set(error, ERROR_USAGE, "--commit %s: this is not a git repository", revision);
        return FAIL_HINT(error, "use --label to name the run");
    }
    return revision ? vcs_resolve(project->repo, project->arena, revision, code, error) : 0;
}

/* A commit that the file names is filled in from the repository, if that has it. */
static void attribute(Project *project, const ImportRequest *request, Run *run, const Code *given) {
    Code known = {0};
    if (given->commit) {
        run->code = *given;
    } else if (run->code.commit && !run->code.dirty && project->repo &&
               vcs_resolve(project->repo, project->arena, run->code.commit, &known,
                           IGNORED_ERROR) == 0) {
        known.branch = run->code.branch;
        run->code = known;
    }
    run->benchmark = project->benchmark ? project->benchmark : run->benchmark;
    run->label = text_is_empty(request->label) ? NULL : request->label;
}

static int read_file(Project *project, const ImportRequest *request, const char *path,
                     const Code *code, ImportedFile *file, Error *error) {
    TRY(result_file_open(path, &file->records, error));
    file->name = text_copy(project->arena, source_name(file->records));
    if (!merging_recognises(file->records)) {
        TRY(result_file_read(project->arena, &request->table, file->records, &file->run, error));
        source_close(&file->records);
        attribute(project, request, file->run, code);
    } else if (project->benchmark || request->label || code->commit) {
        error_set(error, ERROR_USAGE,
                  "%s holds a notebook's records, which keep their own "
                  "benchmarks, labels and commits",
                  file->name);
        return FAIL_HINT(error, "import it without -b, --label and --commit");
    }
    return 0;
}

/* The open experiment takes in a run unless that is older than the hypothesis, or its "before" was
 * measured by benchbook: two tools' times do not compare. */
static int find_experiment(Project *project, const Run *run, Experiment **experiment,
                           Error *error) {
    const double zone_seconds = 12 * 3600; /* some tools write local time with no zone */
    Notebook *notebook = project->notebook;
    Experiment *open = NULL;
    Run *before = NULL;
    TRY(db_find_open_experiment(notebook, project->arena, run->benchmark, &open, error));
    if (!open || open->before_commit ||
        timestamp_to_seconds(run->started_at) + zone_seconds <
            timestamp_to_seconds(open->opened_at)) {
        return 0;
    }
    TRY(db_load_run(notebook, project->arena, open->before_id, RUN_WITHOUT_SAMPLES, &before,
                    error));
    *experiment = !before || before->role == ROLE_IMPORTED ? open : NULL;
    return 0;
}

static int insert_run(Project *project, bool is_alone, Run *run, Error *error) {
    Experiment *experiment = NULL;
    if (is_alone) {
        TRY(find_experiment(project, run, &experiment, error));
    }
    run->experiment_id = experiment && experiment->before_id ? experiment->id : 0;
    run->author = vcs_author(project->repo, project->arena);
    TRY(db_insert_run(project->notebook, run, error));
    if (experiment && !experiment->before_id) {
        experiment->benchmark = run->benchmark;
        experiment->before_id = run->id;
        TRY(db_update_experiment(project->notebook, experiment, error));
    }
    return db_use_benchmark(project->notebook, &(Benchmark){run->benchmark}, error);
}

/* Content that is there already is added again only for another benchmark or commit. */
static int store_run(Project *project, const ImportRequest *request, ImportedFile *file,
                     Error *error) {
    Run *run = file->run;
    const char *commit = request->commit ? run->code.commit : NULL;
    int64_t id = 0;
    TRY(run_find(project, runs_imported_from(run->source_sha256, project->benchmark, commit), &id,
                 error));
    file->is_new = id == 0;
    if (!file->is_new) {
        RunDetail detail = request->paths.count == 1 ? RUN_WITH_SAMPLES : RUN_WITHOUT_SAMPLES;
        return db_load_run(project->notebook, project->arena, id, detail, &file->run, error);
    }
    return insert_run(project, request->paths.count == 1, run, error);
}

int import_run(Project *project, Run *run, Error *error) {
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(project->notebook, &transaction, error));
    TRY(insert_run(project, true, run, error));
    return db_commit(&transaction, error);
}

int import_files(Project *project, const ImportRequest *request, ImportedFileList *files,
                 Error *error) {
    if (!text_is_empty(request->label)) {
        TRY(ref_check_label(request->label, error));
    }
    if (text_equal(project->benchmark, "")) {
        return FAIL(error, ERROR_USAGE, "-b: a benchmark's name cannot be empty");
    }
    Code code = {0};
    TRY(find_code(project, request, &code, error));
    CLEANUP(close_files) ImportedFileList queue = {0};
    EACH (path, &request->paths) {
        LIST_ADD(project->arena, &queue, (ImportedFile){0});
        TRY(read_file(project, request, *path, &code, LIST_LAST(&queue), error));
    }
    TRY(project_open_notebook(project, error));
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(project->notebook, &transaction, error));
    EACH (file, &queue) {
        if (file->run) {
            TRY(store_run(project, request, file, error));
        } else {
            TRY(merging_import(project, file->records, &file->merge, error));
        }
    }
    *files = queue;
    return db_commit(&transaction, error);
}

int result_file_load(Arena *arena, const TableOptions *options, const char *path, Run **run,
                     Error *error) {
    SCOPED_SOURCE(source);
    TRY(result_file_open(path, &source, error));
    return result_file_read(arena, options, source, run, error);
}
