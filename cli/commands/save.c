#include "base/path.h"
#include "cli/context.h"
#include "notebook/saving.h"

static int run_save(Context *context, Error *error) {
    bool all = option_given(context, "all");
    StringList names = context->operands;
    if (all && (names.count > 0 || context->project->benchmark)) {
        return FAIL(error, ERROR_USAGE, "give --all or a benchmark's name, not both");
    }
    bool times = option_given(context, "times");
    if (times && names.count == 0 && context->project->benchmark) {
        LIST_ADD(context->arena, &names, context->project->benchmark);
    }
    if (times) {
        TRY(benchmarks_save_times(context->project, &names, error));
    } else {
        TRY(benchmarks_save(context->project, all, &names, error));
    }
    Node *saved = doc_only_for(doc_list(context->page, "saved"), AUDIENCE_JSON);
    EACH (name, &names) {
        doc_field(saved, "name", NULL, cell_text(*name));
    }
    const char *path = path_relative(context->arena, context->project->folder,
                                     project_file_path(context->project));
    doc_field(context->page, "file", NULL, cell_text(path));
    if (times) {
        doc_line(context->page, TONE_PLAIN,
                 "Saved the times of %s to %s. Commit it, and `check --shard` splits by them.",
                 strings_summarise(context->arena, &names, 8), path);
        return 0;
    }
    doc_line(context->page, TONE_PLAIN, "Saved %s to %s. Commit it, and any clone can run %s.",
             strings_join(context->arena, &names, ", "), path, names.count == 1 ? "it" : "them");
    return 0;
}

static const Option options[] = {
    {"all", .help = "Save every benchmark that has a command"},
    {"times", .help =
                  "Save only how long each case takes, for the benchmarks that the file has, so "
                  "that check --shard gives even parts"},
    {0},
};

const Command save_command = {
    .name = "save",
    .rank = 200,
    .usage = "[NAME...|--all] [--times]",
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
