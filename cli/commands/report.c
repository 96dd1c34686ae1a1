#include "notebook/report.h"
#include "cli/context.h"
#include "notebook/benchmarks.h"
#include "pages/report_page.h"

static int run_report(Context *context, Error *error) {
    bool of_all = option_given(context, "all");
    if (context->project->benchmark && of_all) {
        error_set(error, ERROR_USAGE, "-b chooses one benchmark, and --all every one");
        return FAIL_HINT(error, "leave one of them out");
    }
    const char *benchmark = NULL;
    TRY(project_benchmark(context->project, &benchmark, error));
    TRY(report_refuse_only_versus(context->project, benchmark, error));
    Outgoing outgoing = {context->project, option_given(context, "with-untracked")};
    TRY(page_report(&outgoing, context->page, benchmark, of_all, error));
    outgoing_warn(&outgoing);
    return 0;
}

static const Option options[] = {
    {"all", .help = "Report on every benchmark in full"},
    {0},
};

const Command report_command = {
    .name = "report",
    .rank = 140,
    .usage = "[OPTIONS]",
    .summary = "Say where the work started, where it stands, and what was tried",
    .description =
        "Shows the baseline, the current state, the goals and every experiment. The current state "
        "leaves out controls and discarded experiments.\n\n"
        "The overall speedup comes from a controlled run against the baseline; else from the chain "
        "of controlled steps; else it is labelled as measured apart, with the command that would "
        "confirm it.\n\n"
        "The report is on the benchmark last used, with a summary of the others. As HTML it also "
        "has charts and each experiment's diff, without the untracked files that `export` would "
        "withhold.",
    .options = {options, outgoing_options, drift_options},
    .examples = (const Example[]){{"See where the work stands", "benchbook report"},
                                  {"Make one page to send", "benchbook report -o report.html"},
                                  {0}},
    .run = run_report,
};
