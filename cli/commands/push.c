#include "cli/context.h"
#include "pages/sharing_pages.h"

static int run_push(Context *context, Error *error) {
    const StringList *operands = &context->operands;
    if (context->project->benchmark) {
        error_set(error, ERROR_USAGE, "a push is of the whole notebook, and takes no -b");
        return FAIL_HINT(error, "to send one benchmark: benchbook export -b NAME");
    }
    Push push;
    TRY(notebook_push(context->project, operands->count > 0 ? operands->items[0] : NULL,
                      option_given(context, "with-untracked"), &push, error));
    page_push(context->page, &push);
    return 0;
}

const Command push_command = {
    .name = "push",
    .rank = 176,
    .usage = "[REMOTE] [--with-untracked]",
    .summary = "Send what is new in the notebook to a git remote",
    .description =
        "Sends the records that the remote lacks, with the snapshots and commits that they "
        "measured, to refs/benchbook/ there. No branch changes, and nothing is forced. REMOTE is a "
        "remote, a URL or a path; without it, the current branch's remote, else origin.\n\n"
        "An untracked file is withheld unless the benchmark was seen to read it and it does not "
        "look like a secret. Secret --env values are masked.",
    .options = {outgoing_options},
    .examples =
        (const Example[]){
            {"Share your runs and experiments", "benchbook push"},
            {"With the files that were withheld", "benchbook push origin --with-untracked"},
            {0},
        },
    .most_operands = 1,
    .run = run_push,
};
