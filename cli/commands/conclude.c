#include "cli/request.h"
#include "pages/decision_pages.h"

static int run_conclude(Context *context, Error *error) {
    bool keeps = option_given(context, "keep");
    if (keeps == option_given(context, "discard")) {
        error_set(error, ERROR_USAGE, "conclude needs either --keep or --discard");
        return FAIL_HINT(error, "say whether the change stays: benchbook conclude --keep \"why\"");
    }
    Conclusion conclusion = {.named = option_value(context, "experiment"),
                             .decision = keeps ? DECISION_KEEP : DECISION_DISCARD,
                             .text = context->operands.count ? context->operands.items[0] : NULL,
                             .reverts = option_given(context, "revert")};
    if (keeps && conclusion.reverts) {
        error_set(error, ERROR_USAGE, "--revert undoes the change that --keep keeps");
        return FAIL_HINT(error, "give --keep alone, or --discard --revert");
    }
    TRY(experiment_conclude(context->project, &conclusion, error));
    return page_conclusion(context->project, context->page, &conclusion, error);
}

static const Option options[] = {
    {"keep", .help = "The change stays"},
    {"discard", .help = "The change goes; its runs will not be anyone's \"before\""},
    {"revert", .help = "With --discard: put the files and the definition back as they were before"},
    {"experiment", 0, OPTION_VALUE, "eN", COMPLETE_REF,
     "Decide this experiment, such as one that a new hypothesis closed"},
    {0},
};

const Command conclude_command = {
    .name = "conclude",
    .rank = 50,
    .usage = "--keep|--discard [--revert] [TEXT]",
    .summary = "Close the open experiment with a decision",
    .description = "Records whether the change stays, and what you learned. The outcome "
                   "(confirmed, refuted and so on) comes from the measurements; the decision is "
                   "yours.\n\n"
                   "Only --revert changes your files. It takes a snapshot first, touches only the "
                   "files that the experiment changed, refuses if one was edited since it was "
                   "measured, and prints the command that undoes it.",
    .options = {options, consent_options},
    .examples =
        (const Example[]){
            {"Keep the change", "benchbook conclude --keep \"Tokenising is the hot spot now\""},
            {"Give it up", "benchbook conclude --discard \"The compiler did this already\""},
            {0},
        },
    .most_operands = 1,
    .run = run_conclude,
};
