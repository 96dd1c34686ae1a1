#include "cli/context.h"

/* cli/completions/, in the order of the files' names. */
static const char *const shells[] = {"bash", "fish", "zsh"};
static const char *const scripts[COUNT_OF(shells)] = {
#include "completions.inc"
};

static int run_completions(Context *context, Error *error) {
    for (size_t i = 0; i < COUNT_OF(shells); i++) {
        if (text_equal(shells[i], context->operands.items[0])) {
            FILE *out;
            TRY(context_stream(context, &out, error));
            fputs(scripts[i], out);
            return 0;
        }
    }
    error_set(error, ERROR_USAGE, "there is no completion for '%s'", context->operands.items[0]);
    return FAIL_HINT(error, "name bash, zsh or fish");
}

const Command completions_command = {
    .name = "completions",
    .rank = 290,
    .usage = "bash|zsh|fish",
    .summary = "Print the script that lets a shell complete benchbook",
    .description = "The script completes commands, options, benchmark names, input sets and REFs. "
                   "Installing benchbook puts it where each shell looks.",
    .examples =
        (const Example[]){
            {"Try it in this session of bash", "source <(benchbook completions bash)"},
            {"Keep it for fish",
             "benchbook completions fish -o ~/.config/fish/completions/benchbook.fish"},
            {0},
        },
    .fewest_operands = 1,
    .most_operands = 1,
    .operand_completion = COMPLETE_CHOICE,
    .opens_notebook_late = true,
    .run = run_completions,
};
