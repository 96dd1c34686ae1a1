#include "cli/request.h"
#include "pages/replication_section.h"
#include "session/repeating.h"

static int repeat(Context *context, Error *error) {
    if (context->operands.count == 0) {
        error_set(error, ERROR_USAGE, "repeat needs an experiment");
        return FAIL_HINT(error, "as in: benchbook repeat e3");
    }
    Request request = {.rebuild = option_given(context, "rebuild")};
    TestedChange change;
    TRY(request_read_sampling(context, &request.sampling, error));
    TRY(tested_change_find(context->project, context->operands.items[0], &change, error));
    Run *run = NULL;
    int result = experiment_repeat(context->project, &change, &request, &run, error);
    if (!run) {
        return result;
    }
    TRY(page_replication(context->project, context->page, &change, run,
                         result < 0 ? IGNORED_ERROR : error));
    context->print_page_on_failure = true;
    return result;
}

static const Option options[] = {
    {"runs", 'n', OPTION_VALUE, "N", COMPLETE_NOTHING, "Take exactly N rounds"},
    {"budget", 0, OPTION_VALUE, "DURATION", COMPLETE_NOTHING,
     "The most time for all the rounds (default 30s)"},
    {"precision", 0, OPTION_VALUE, "PERCENT", COMPLETE_NOTHING,
     "Go on until every interval is this narrow, or the budget ends"},
    {"label", 0, OPTION_VALUE, "TEXT", COMPLETE_NOTHING,
     "A name for the replication, usable as a REF"},
    {"seed", 0, OPTION_VALUE, "N", COMPLETE_NOTHING, "Fix the order of its rounds"},
    {"rebuild", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING, "Copy and build both sides afresh"},
    {0},
};

const Command repeat_command = {
    .name = "repeat",
    .rank = 95,
    .usage = "REF [OPTIONS]",
    .summary = "Measure an experiment again, here",
    .description =
        "Builds the experiment's old and new code in private copies, measures them with its own "
        "command and criteria, and says whether the result agrees. `show` and `report` list it as "
        "a replication. The experiment's outcome, the benchmark and the work tree stay as they "
        "are.\n\n"
        "A colleague's experiment is built from its patch. The patch and the commands are shown "
        "first, and run only when you agree.",
    .options = {options, consent_options},
    .examples =
        (const Example[]){
            {"Does e2 hold on this machine?", "benchbook repeat e2"},
            {"With a fixed number of rounds", "benchbook repeat e2 -n 8"},
            {0},
        },
    .most_operands = 1,
    .operand_completion = COMPLETE_REF,
    .run = repeat,
};
