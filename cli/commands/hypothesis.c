#include "base/quantity.h"
#include "cli/context.h"
#include "cli/parts.h"
#include "pages/decision_pages.h"

#include <math.h>

static int run_hypothesis(Context *context, Error *error) {
    Opening opening = {{.text = context->operands.items[0], .expect = NAN}};
    StringList parts = option_values(context, "part");
    const char *expect = option_value(context, "expect");
    TRY(parts_read(context->arena, &parts, &opening.experiment.parts, error));
    if (expect) {
        TRY(quantity_parse_speedup("--expect", expect, &opening.experiment.expect, error));
    }
    const char *judged = option_value(context, "judge");
    opening.experiment.criteria =
        (Criteria){text_is_empty(judged) ? NULL : judged, option_values(context, "limit")};
    TRY(experiment_open(context->project, option_value(context, "before"), &opening, error));
    return page_opening(context->project, context->page, &opening, error);
}

static const Option options[] = {
    {"expect", 0, OPTION_VALUE, "SPEEDUP", .help = "The prediction, such as 2x or 30%"},
    {"part", 0, OPTION_LIST, "WHAT:SPEEDUP",
     .help = "Predict by Amdahl's law: a fraction of the time, a function or a region, and what it "
             "gains. --expect overrides the result"},
    {"judge", 0, OPTION_VALUE, "METRIC",
     .help = "What this experiment is about, in place of the benchmark's metric"},
    {"limit", 0, OPTION_LIST, "METRIC=PERCENT",
     .help = "The hypothesis is refuted if this metric gets worse by more than this in any case"},
    {"before", 0, OPTION_VALUE, "REF", COMPLETE_REF,
     "The run to measure against, or a git revision that was never measured"},
    {0},
};

const Command hypothesis_command = {
    .name = "hypothesis",
    .rank = 10,
    .usage = "TEXT [--expect SPEEDUP] [OPTIONS]",
    .summary = "Write down what you think will be faster, and why",
    .description =
        "Opens an experiment, which the benchmark's next runs test. Its text and prediction cannot "
        "change afterwards. An experiment that was still open is closed without a decision.\n\n"
        "Its \"before\" is the latest complete run of the code now in the work tree; else the "
        "current run as in report, passing over merged ones whose code this repository lacks; else "
        "the first run that follows.",
    .options = {options},
    .examples =
        (const Example[]){
            {"Predict a speedup",
             "benchbook hypothesis \"A hash table removes the linear search\" --expect 2x"},
            {"Predict from one part of the time",
             "benchbook hypothesis \"Parse in place\" --part 0.6:3x"},
            {"Less memory, and hardly slower", "benchbook hypothesis \"Intern the names\" --judge "
                                               "rss --expect 1.25x --limit wall=3%"},
            {"Test a change that is already committed",
             "benchbook hypothesis \"Fewer copies\" --before HEAD~1"},
            {0},
        },
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run_hypothesis,
};
