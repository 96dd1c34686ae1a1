#include "cli/context.h"
#include "pages/summary_page.h"

static int summary(Context *context, Error *error) {
    TestedChange change;
    const char *ref = context->operands.count > 0 ? context->operands.items[0] : NULL;
    TRY(tested_change_find(context->project, ref, &change, error));
    return page_summary(context->project, context->page, &change, error);
}

const Command summary_command = {
    .name = "summary",
    .rank = 57,
    .usage = "[REF]",
    .summary = "Write an experiment up as a commit message or a pull request",
    .description =
        "The hypothesis, what was measured, what it cost, and the machine and toolchain, in about "
        "a dozen lines. Without a REF, your latest experiment. A run that was measured --against "
        "other code will do too.\n\n"
        "As text it is a commit message, and as Markdown the text of a pull request.",
    .examples =
        (const Example[]){
            {"Commit the change with its figures", "benchbook summary e3 | git commit -aF -"},
            {"For a pull request", "benchbook summary --format markdown"},
            {0},
        },
    .most_operands = 1,
    .operand_completion = COMPLETE_REF,
    .run = summary,
};
