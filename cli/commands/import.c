#include "base/clock.h"
#include "base/format.h"
#include "cli/merging.h"
#include "cli/pages.h"
#include "cli/refs.h"
#include "cli/result_file.h"
#include "db/benchmarks.h"
#include "db/experiments.h"
#include "db/runs.h"
#include "pages/wording.h"

#include <unistd.h>

typedef struct {
    const char *name;
    Run *run;        /* of a result file */
    Source *records; /* or an export or a notebook, still unread */
    bool is_new;
} File;

typedef LIST(File) FileQueue;

static void close_files(FileQueue *files) {
    EACH (file, files) {
        source_close(&file->records);
    }
}

static int find_code(Context *context, Code *code, Error *error) {
    const char *revision = option_value(context, "commit");
    if (revision && !context->repo) {
        error_set(error, ERROR_USAGE, "--commit %s: this is not a git repository", revision);
        return FAIL_HINT(error, "use --label to name the run");
    }
    return revision ? vcs_resolve(context->repo, context->arena, revision, code, error) : 0;
}

/* A commit that the file names is filled in from the repository, if that has it. */
static void attribute(Context *context, Run *run, const Code *given) {
    Code known = {0};
    Error ignored;
    if (given->commit) {
        run->code = *given;
    } else if (run->code.commit && !run->code.dirty && context->repo &&
               vcs_resolve(context->repo, context->arena, run->code.commit, &known, &ignored) ==
                   0) {
        known.branch = run->code.branch;
        run->code = known;
    }
    const char *benchmark = option_value(context, "benchmark");
    run->benchmark = benchmark ? benchmark : run->benchmark;
    const char *label = option_value(context, "label");
    run->label = text_is_empty(label) ? NULL : label;
}

static int read_file(Context *context, const char *path, const Code *code, File *file,
                     Error *error) {
    if (text_equal(path, "-") && isatty(STDIN_FILENO)) {
        context_say("reading standard input; end it with Ctrl-D");
    }
    TRY(result_file_open(path, &file->records, error));
    file->name = text_copy(context->arena, source_name(file->records));
    if (!merging_recognises(file->records)) {
        TRY(result_file_read(context, file->records, &file->run, error));
        source_close(&file->records);
        attribute(context, file->run, code);
    } else if (option_given(context, "benchmark") || option_given(context, "label") ||
               code->commit) {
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
static int find_experiment(Context *context, const Run *run, Experiment **experiment,
                           Error *error) {
    const double zone_seconds = 12 * 3600; /* some tools write local time with no zone */
    Notebook *notebook = context->notebook;
    Experiment *open = NULL;
    Run *before = NULL;
    TRY(db_find_open_experiment(notebook, context->arena, run->benchmark, &open, error));
    if (!open || open->before_commit ||
        timestamp_to_seconds(run->started_at) + zone_seconds <
            timestamp_to_seconds(open->opened_at)) {
        return 0;
    }
    if (open->before_id) {
        TRY(db_load_run(notebook, context->arena, open->before_id, RUN_WITHOUT_SAMPLES, &before,
                        error));
    }
    *experiment = !before || before->role == ROLE_IMPORTED ? open : NULL;
    return 0;
}

static int insert_run(Context *context, Run *run, Error *error) {
    Experiment *experiment = NULL;
    if (context->operands.count == 1) {
        TRY(find_experiment(context, run, &experiment, error));
    }
    run->experiment_id = experiment && experiment->before_id ? experiment->id : 0;
    TRY(db_insert_run(context->notebook, run, error));
    if (experiment && !experiment->before_id) {
        experiment->benchmark = run->benchmark;
        experiment->before_id = run->id;
        TRY(db_update_experiment(context->notebook, experiment, error));
    }
    return db_use_benchmark(context->notebook, &(Benchmark){run->benchmark}, error);
}

/* Content that is there already is added again only for another benchmark or commit. */
static int store_run(Context *context, Notebook *notebook, File *file, Error *error) {
    Run *run = file->run;
    RunFilter same = {.source_sha256 = run->source_sha256,
                      .benchmark = option_value(context, "benchmark"),
                      .commit = option_given(context, "commit") ? run->code.commit : NULL};
    int64_t id = 0;
    TRY(db_find_run(notebook, &same, &id, error));
    file->is_new = id == 0;
    if (!file->is_new) {
        RunDetail detail = context->operands.count == 1 ? RUN_WITH_SAMPLES : RUN_WITHOUT_SAMPLES;
        return db_load_run(notebook, context->arena, id, detail, &file->run, error);
    }
    return insert_run(context, run, error);
}

static int store_files(Context *context, FileQueue *files, Error *error) {
    Notebook *notebook = NULL;
    TRY(context_notebook(context, &notebook, error));
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(notebook, &transaction, error));
    Node *merges = NULL;
    EACH (file, files) {
        if (file->run) {
            TRY(store_run(context, notebook, file, error));
            continue;
        }
        merges = merges || files->count == 1 ? merges : doc_list(context->page, "merges");
        TRY(merging_import(context, merges ? doc_group(merges, NULL, NULL) : context->page,
                           file->records, error));
    }
    return db_commit(&transaction, error);
}

static void list_runs(Context *context, const FileQueue *files) {
    static const Column columns[] = {{"id", "run"},      {"benchmark", "benchmark"},
                                     {"file", "file"},   {"format", "format"},
                                     {"cases", "cases"}, {"added", "added"}};
    Node *table = NULL;
    EACH (file, files) {
        const Run *run = file->run;
        if (run) {
            table = table ? table : doc_table(context->page, "runs", columns, COUNT_OF(columns));
            doc_row(table,
                    (Cell[]){cell_id(context->arena, 'r', run->id), cell_text(run->benchmark),
                             cell_text(file->name), cell_text(run->source_format),
                             cell_count((double)run->cases.count), cell_boolean(file->is_new)});
            warnings_section(context->page, &run->warnings);
        }
    }
}

static int run_import(Context *context, Error *error) {
    if (!text_is_empty(option_value(context, "label"))) {
        TRY(ref_check_label(option_value(context, "label"), error));
    }
    if (text_equal(option_value(context, "benchmark"), "")) {
        return FAIL(error, ERROR_USAGE, "-b: a benchmark's name cannot be empty");
    }
    Code code = {0};
    TRY(find_code(context, &code, error));
    CLEANUP(close_files) FileQueue files = {0};
    EACH (path, &context->operands) {
        LIST_ADD(context->arena, &files, (File){0});
        TRY(read_file(context, *path, &code, LIST_LAST(&files), error));
    }
    TRY(store_files(context, &files, error));
    const File *only = files.count == 1 ? files.items : NULL;
    if (!only || !only->run) {
        list_runs(context, &files);
        return 0;
    }
    doc_field(context->page, "added", NULL, cell_boolean(only->is_new));
    if (!only->is_new) {
        context_say("%s is in the notebook already, as %s; nothing was added", only->name,
                    format_id('r', only->run->id).text);
    }
    return page_run(context, context->page, only->run, PAGE_BRIEF, error);
}

static const Option options[] = {
    {"label", 0, OPTION_VALUE, "TEXT", .help = "A name for the run"},
    {"commit", 0, OPTION_VALUE, "REV", COMPLETE_REF,
     "The git revision that was measured; without it, only what the file says"},
    {0},
};

const Command import_command = {
    .name = "import",
    .rank = 180,
    .usage = "FILE... [-b NAME] [--label TEXT] [--commit REV]",
    .summary = "Take in other tools' results, an export or another notebook",
    .description =
        "Reads hyperfine (JSON and CSV), Google Benchmark, go test -bench, pytest-benchmark, "
        "pyperf, JMH, criterion.rs (sample.json), cargo bench, bash and GNU time, perf stat, a CSV "
        "or TSV table, or a column of numbers. The format is recognised by content, gzipped or "
        "not, and - is standard input.\n\n"
        "Each file becomes one run, of the benchmark given with -b or else of one named after the "
        "file. An export or another notebook is merged. The same content twice adds nothing, and "
        "if any file is bad, nothing is changed.",
    .options = {options, result_file_options},
    .examples =
        (const Example[]){
            {"Keep hyperfine's results for this commit",
             "benchbook import results.json -b sort --commit HEAD"},
            {"Straight from Go", "go test -bench . -count 10 | benchbook import - -b codec"},
            {"Two columns of a spreadsheet as two cases",
             "benchbook import times.csv --column old --column new --unit ms"},
            {"Merge what CI exported", "benchbook import shard-1.jsonl shard-2.jsonl"},
            {0},
        },
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .operand_completion = COMPLETE_FILE,
    .run = run_import,
};
