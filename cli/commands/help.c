#include "cli/help.h"

#include "cli/context.h"
#include "cli/registry.h"

static int run_help(Context *context, Error *error) {
    const Command *command = NULL;
    if (context->operands.count > 0) {
        TRY(registry_find(context->operands.items[0], &command, error));
    }
    FILE *out;
    TRY(context_stream(context, &out, error));
    help_write(command, out);
    return 0;
}

const Command help_command = {
    .name = "help",
    .rank = 300,
    .usage = "[COMMAND]",
    .summary = "Explain a command, with examples",
    .description = "Without a COMMAND, lists them all. `man benchbook` has the same on one page.",
    .examples = (const Example[]){{"See the options of run", "benchbook help run"}, {0}},
    .most_operands = 1,
    .operand_completion = COMPLETE_COMMAND,
    .opens_notebook_late = true,
    .run = run_help,
};
