#include "base/path.h"
#include "cli/consent.h"
#include "cli/project_file.h"
#include "cli/run_code.h"
#include "db/benchmarks.h"
#include "measure/plan.h"

#include <string.h>

/* A named set lives in the notebook, so the file gets its members. */
static int spell_out_input_set(Context *context, Definition *definition, Error *error) {
    Arena *arena = context->arena;
    const char *folder = plan_folder(arena, definition, context->root);
    FileList set;
    StringList inputs = {0};
    TRY(run_code_input_set(context, definition, &set, error));
    EACH (file, &set) {
        const char *whole = path_join(arena, context->root, file->path);
        const char *path = file->path[0] == '/' ? whole : path_relative(arena, folder, whole);
        bool named_by_path = strchr(file->name, '/') || text_equal(file->name, path);
        LIST_ADD(arena, &inputs,
                 named_by_path ? path : text_printf(arena, "%s=%s", file->name, path));
    }
    EACH (input, &definition->values[SETTING_INPUT]) {
        LIST_ADD(arena, &inputs, *input);
    }
    definition->values[SETTING_INPUT] = inputs;
    definition_set(arena, definition, SETTING_INPUTS, NULL);
    return 0;
}

static void remark_on_local_paths(const Context *context, const FileBenchmark *entry) {
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        EACH (value, &entry->definition.values[setting]) {
            if (strstr(*value, context->root)) {
                context_say("%s: \"%s\" names this clone's folder, which another clone will not "
                            "have; a relative path would travel",
                            entry->name, settings[setting].name);
                return;
            }
        }
    }
}

/* As in `run`, an entry that changed since the notebook took it up is the newer of the two. */
static bool file_is_newer(const Benchmark *benchmark, const FileBenchmark *saved) {
    return saved && benchmark->file_fingerprint &&
           !text_equal(benchmark->file_fingerprint, definition_fingerprint(&saved->definition).hex);
}

static int save_one(Context *context, const Benchmark *benchmark, FileBenchmarkList *file,
                    Error *error) {
    FileBenchmark *saved = project_file_find(file, benchmark->name);
    FileBenchmark entry = {benchmark->name, *benchmark->definition};
    TRY(spell_out_input_set(context, &entry.definition, error));
    if (file_is_newer(benchmark, saved) &&
        !definition_equal(&saved->definition, &entry.definition)) {
        context_say("%s: kept the file's definition, which has changed since the last run",
                    entry.name);
        entry.definition = saved->definition;
    } else if (!saved || !definition_equal(&saved->definition, &entry.definition)) {
        TRY(consent_require(context, benchmark->definition, error));
    }
    TRY(project_goals(context, entry.name, &entry.goals, error));
    remark_on_local_paths(context, &entry);
    if (saved) {
        *saved = entry;
    } else {
        LIST_ADD(context->arena, file, entry);
    }
    return 0;
}

static int choose_names(Context *context, const BenchmarkList *benchmarks, StringList *names,
                        Error *error) {
    StringList runnable = {0};
    EACH (benchmark, benchmarks) {
        if (benchmark->definition) {
            LIST_ADD(context->arena, &runnable, benchmark->name);
        }
    }
    strings_sort(&runnable);
    bool all = option_given(context, "all");
    if (all && (context->operands.count > 0 || option_given(context, "benchmark"))) {
        return FAIL(error, ERROR_USAGE, "give --all or a benchmark's name, not both");
    }
    *names = all ? runnable : context->operands;
    if (names->count == 0) {
        const char *usual = NULL;
        TRY(context_benchmark(context, &usual, error));
        LIST_ADD(context->arena, names, usual);
    }
    EACH (name, names) {
        if (!strings_contain(&runnable, *name)) {
            error_set(error, ERROR_USAGE, "the notebook has no command to save for '%s'", *name);
            return runnable.count > 0
                       ? FAIL_HINT(error, "it has one for %s",
                                   strings_summarise(context->arena, &runnable, 8))
                       : FAIL_HINT(error, "time something first: benchbook run NAME -- COMMAND");
        }
    }
    return 0;
}

static int run_save(Context *context, Error *error) {
    Notebook *notebook = NULL;
    BenchmarkList benchmarks = {0};
    StringList names;
    FileBenchmarkList file;
    TRY(context_notebook(context, &notebook, error));
    TRY(db_list_benchmarks(notebook, context->arena, &benchmarks, error));
    TRY(choose_names(context, &benchmarks, &names, error));
    TRY(project_file_load(context, &file, error));
    Node *saved = doc_only_for(doc_list(context->page, "saved"), AUDIENCE_JSON);
    EACH (name, &names) {
        EACH (benchmark, &benchmarks) {
            TRY(text_equal(benchmark->name, *name) ? save_one(context, benchmark, &file, error)
                                                   : 0);
        }
        doc_field(saved, "name", NULL, cell_text(*name));
    }
    TRY(project_file_store(context, &file, error));
    const char *path = path_relative(context->arena, context->folder, project_file_path(context));
    doc_field(context->page, "file", NULL, cell_text(path));
    doc_line(context->page, TONE_PLAIN, "Saved %s to %s. Commit it, and any clone can run %s.",
             strings_join(context->arena, &names, ", "), path, names.count == 1 ? "it" : "them");
    return 0;
}

static const Option options[] = {
    {"all", .help = "Save every benchmark that has a command"},
    {0},
};

const Command save_command = {
    .name = "save",
    .rank = 200,
    .usage = "[NAME...|--all]",
    .summary = "Write benchmarks and their goals to benchbook.json",
    .description =
        "Commit the file, and a fresh clone or a CI job can run the benchmarks by name. Other "
        "entries in the file are kept. A named input set is written as its files.\n\n"
        "The file's definition wins whenever it has changed since the notebook last took it up. "
        "Otherwise the notebook's is used, and run says when the two differ.",
    .options = {options, consent_options},
    .examples =
        (const Example[]){
            {"Save the benchmark last used", "benchbook save"},
            {"Save them all", "benchbook save --all"},
            {0},
        },
    .most_operands = ANY_NUMBER,
    .operand_completion = COMPLETE_BENCHMARK,
    .run = run_save,
};
