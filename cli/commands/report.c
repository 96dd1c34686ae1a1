#include "cli/judging.h"
#include "cli/report_page.h"
#include "db/benchmarks.h"
#include "db/runs.h"
#include "pages/overview.h"
#include "pages/progress_sections.h"

static int write_overview(Context *context, const Standing *first, StringList *others,
                          Error *error) {
    BenchmarkList benchmarks = {0};
    OverviewList overviews = {0};
    TRY(db_list_benchmarks(context->notebook, context->arena, &benchmarks, error));
    LIST_ADD(context->arena, &overviews, overview_of(context->arena, first));
    EACH (benchmark, &benchmarks) {
        if (text_equal(benchmark->name, first->benchmark)) {
            continue;
        }
        SCOPED_ARENA(scratch);
        Standing standing;
        TRY(standing_load(context, &scratch, benchmark->name, NULL, &standing, error));
        if (standing.progress.current) {
            LIST_ADD(context->arena, &overviews, overview_of(context->arena, &standing));
            LIST_ADD(context->arena, others, benchmark->name);
        }
    }
    if (others->count > 0) {
        overview_section(context->page, &overviews,
                         option_given(context, "all") ? NULL : first->benchmark);
    }
    return 0;
}

static int write_others(Context *context, const StringList *names, Error *error) {
    Node *list = doc_list(context->page, "others");
    EACH (name, names) {
        Report report;
        Node *table = NULL;
        TRY(report_load(context, *name, &report, error));
        Node *section = doc_group(list, NULL, progress_headline(context->arena, &report.standing));
        report_write_answer(section, &report);
        TRY(report_write_details(context, section, &report, &table, error));
        doc_choose_csv(table);
        doc_keep_csv(table, "benchmark", *name);
    }
    return 0;
}

static int refuse_only_versus(Context *context, const char *benchmark, Error *error) {
    int64_t versus_id = 0;
    int64_t other_id = 0;
    RunFilter filter = {.benchmark = benchmark, .roles = BIT(ROLE_VERSUS)};
    TRY(db_find_run(context->notebook, &filter, &versus_id, error));
    filter.roles = ~filter.roles;
    TRY(db_find_run(context->notebook, &filter, &other_id, error));
    if (versus_id == 0 || other_id != 0) {
        return 0;
    }
    error_set(error, ERROR_USAGE,
              "only `versus` has been run under the name '%s', so there is no progress to report",
              benchmark);
    return FAIL_HINT(error, "`benchbook compare` shows its result; `benchbook run -- COMMAND` "
                            "starts a benchmark with a baseline");
}

static int run_report(Context *context, Error *error) {
    bool only_one = option_given(context, "benchmark");
    if (only_one && option_given(context, "all")) {
        error_set(error, ERROR_USAGE, "-b chooses one benchmark, and --all every one");
        return FAIL_HINT(error, "leave one of them out");
    }
    const char *benchmark = NULL;
    Report report;
    TRY(drift_check_option(context, error));
    TRY(context_benchmark(context, &benchmark, error));
    TRY(refuse_only_versus(context, benchmark, error));
    TRY(report_load(context, benchmark, &report, error));

    Node *page = context->page;
    const char *headline = progress_headline(context->arena, &report.standing);
    doc_set_title(page, headline);
    doc_line(doc_only_for(doc_group(page, NULL, NULL), AUDIENCE_TEXT), TONE_STRONG, "%s\n",
             headline);
    report_write_answer(page, &report);
    StringList others = {0};
    if (!only_one) {
        TRY(write_overview(context, &report.standing, &others, error));
    }
    Node *table = NULL;
    TRY(report_write_details(context, page, &report, &table, error));
    doc_choose_csv(table);
    if (!option_given(context, "all")) {
        return 0;
    }
    doc_keep_csv(table, "benchmark", benchmark);
    return write_others(context, &others, error);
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
        "has charts and each experiment's diff.",
    .options = {options, drift_options},
    .examples = (const Example[]){{"See where the work stands", "benchbook report"},
                                  {"Make one page to send", "benchbook report -o report.html"},
                                  {0}},
    .run = run_report,
};
