#include "cli/table_options.h"
#include "pages/import_page.h"

#include <unistd.h>

static int run_import(Context *context, Error *error) {
    ImportRequest request = {context->operands, .label = option_value(context, "label"),
                             .commit = option_value(context, "commit")};
    TRY(table_options_read(context, &request.table, error));
    if (strings_contain(&request.paths, "-") && isatty(STDIN_FILENO)) {
        project_say(context->project, "reading standard input; end it with Ctrl-D");
    }
    ImportedFileList files;
    TRY(import_files(context->project, &request, &files, error));
    return page_import(context->project, context->page, &files, error);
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
        "Reads the JSON, CSV or printed output of hyperfine, Google Benchmark, pytest-benchmark, "
        "pyperf, JMH and criterion.rs; the output of go test -bench, cargo bench, Divan, Catch2, "
        "BenchmarkDotNet, Ruby's Benchmark, bash and GNU time and perf stat; a CSV or TSV table; "
        "or a column of numbers. The format is recognised by content, gzipped or not, and - is "
        "standard input.\n\n"
        "Each file becomes one run, of the benchmark given with -b or else of one named after the "
        "file. An export or another notebook is merged. The same content twice adds nothing, and "
        "if any file is bad, nothing is changed.",
    .options = {options, table_options},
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
    .opens_notebook_late = true,
    .run = run_import,
};
