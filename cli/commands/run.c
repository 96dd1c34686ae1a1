#include "cli/request.h"
#include "measure/signals.h"
#include "notebook/benchmark_choice.h"
#include "notebook/standing.h"
#include "pages/goal_section.h"
#include "pages/matrix_page.h"
#include "pages/record_pages.h"
#include "session/benchmark.h"
#include "session/matrix.h"

static int write_goal_lines(Context *context, Node *page, const Run *run, Error *error) {
    GoalStatusList statuses = {0};
    if (run->status == RUN_COMPLETE && !run->historic) {
        TRY(standing_judge_goals(context->project, run, &statuses, error));
    }
    goals_section(page, &statuses);
    return 0;
}

static int run_one(Context *context, Node *page, const Request *request, Error *error) {
    Run *run = NULL;
    int result = benchmark_measure(context->project, request, &run, error);
    if (!run) {
        return result;
    }
    Error *page_error = result < 0 ? IGNORED_ERROR : error;
    TRY(page_run(context->project, page, run, PAGE_BRIEF, page_error));
    TRY(write_goal_lines(context, page, run, page_error));
    context->print_page_on_failure = true;
    return result;
}

static int run_matrix(Context *context, const Request *request, Error *error) {
    if (option_given(context, "all")) {
        error_set(error, ERROR_USAGE, "--all runs every benchmark as it is defined");
        return FAIL_HINT(error, "give --matrix to one benchmark at a time");
    }
    Run *run = NULL;
    int result = matrix_measure(context->project, request, &run, error);
    if (!run) {
        return result;
    }
    TRY(page_matrix(context->project, context->page, run, result < 0 ? IGNORED_ERROR : error));
    context->print_page_on_failure = true;
    return result;
}

/* Only a signal keeps the remaining benchmarks from being run. `error` is the first failure. */
static int run_all(Context *context, Request *request, Error *error) {
    if (context->operands.count > 0 || context->arguments->command_words.count > 0 ||
        option_given(context, "benchmark")) {
        error_set(error, ERROR_USAGE, "--all runs every benchmark as it is defined");
        return FAIL_HINT(error, "leave out the name and the command, or leave out --all");
    }
    StringList names;
    TRY(benchmark_choose_all(context->project, &names, error));
    Node *runs = doc_list(context->page, "runs");
    bool failed = false;
    EACH (name, &names) {
        Error later;
        Error *own = failed ? &later : error;
        request->benchmark = *name;
        int result = run_one(context, doc_group(runs, NULL, NULL), request, own);
        doc_keep_csv(runs, "benchmark", *name);
        if (result < 0) {
            error_add_context(own, "%s", *name);
            if (failed) {
                project_say(context->project, "benchbook: %s", own->message);
            }
            failed = true;
        }
        if (result < 0 && signals_caught()) {
            break;
        }
    }
    return failed ? -1 : 0;
}

static int run(Context *context, Error *error) {
    const StringList *operands = &context->operands;
    if (operands->count > 1) {
        error_set(error, ERROR_USAGE, "run takes one benchmark name, but got %zu words",
                  operands->count);
        return FAIL_HINT(error, "a command goes after --, as in: benchbook run -- %s",
                         strings_join(context->arena, operands, " "));
    }
    Request request;
    TRY(request_read(context, &request, error));
    request.matrix = option_values(context, "matrix");
    if (request.matrix.count > 0) {
        return run_matrix(context, &request, error);
    }
    return option_given(context, "all") ? run_all(context, &request, error)
                                        : run_one(context, context->page, &request, error);
}

static const Option options[] = {
    {"all", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING,
     "Run the benchmarks of benchbook.json and those that you defined by hand, even if one fails"},
    {"matrix", 0, OPTION_LIST, "NAME=VALUES", COMPLETE_NOTHING,
     "Values that fill {NAME}, in the build too; each combination is a side, and the best is "
     "measured afresh"},
    {0},
};

static const Example examples[] = {
    {"Time a command 20 times", "benchbook run -n 20 -- gzip -c data.txt"},
    {"Define a benchmark with a build and two cases",
     "benchbook run words --build make --input small.txt --input big.txt -- ./words {input}"},
    {"Run it again; under an open hypothesis, beside the old code", "benchbook run"},
    {"Measure the work tree beside the commit where it left main",
     "benchbook run --against main..."},
    {"Find the best compiler and flags", "benchbook run --matrix cc=gcc,clang --matrix opt=-O2,-O3 "
                                         "--build 'make CC={cc} CFLAGS={opt}'"},
    {0},
};

const Command run_command = {
    .name = "run",
    .rank = 20,
    .usage = "[NAME] [OPTIONS] [-- COMMAND [ARG]...]",
    .summary = "Time a command into the notebook",
    .description =
        "Times a command and stores every sample, with the code, the inputs and the machine. The "
        "words after -- are the exact arguments; one quoted string is split into words.\n\n"
        "The benchmark is remembered, so a bare `benchbook run` repeats it, and options amend it. "
        "A repeatable option replaces its whole list, and an empty value clears an option. -n, "
        "--budget, --precision, --label, --seed, --against, --at, --no-control, --rebuild and "
        "--matrix are never remembered.\n\n"
        "Under an open hypothesis, or with --against, the old code is built in a private copy "
        "and measured in the same shuffled rounds as the new, until the verdict is clear.",
    .options = {sampling_options, criteria_options, control_options, options, consent_options},
    .groups = measuring_groups,
    .examples = examples,
    .most_operands = ANY_NUMBER,
    .operand_completion = COMPLETE_BENCHMARK,
    .takes_command = true,
    .run = run,
};
