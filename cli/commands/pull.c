#include "cli/context.h"
#include "pages/sharing_pages.h"

static int run_pull(Context *context, Error *error) {
    const StringList *operands = &context->operands;
    if (context->project->benchmark) {
        error_set(error, ERROR_USAGE, "a pull is of the whole notebook, and takes no -b");
        return FAIL_HINT(error, "leave it out");
    }
    Pull pull;
    int result = notebook_pull(context->project, operands->count > 0 ? operands->items[0] : NULL,
                               &pull, error);
    if (pull.is_merged) {
        page_pull(context->page, &pull);
        context->print_page_on_failure = true;
    }
    return result;
}

const Command pull_command = {
    .name = "pull",
    .rank = 177,
    .usage = "[REMOTE]",
    .summary = "Merge what others have pushed to a git remote",
    .description =
        "Merges the records under refs/benchbook/ of the remote as `import` does, and fetches the "
        "code that they measured. Your branches and work tree stay as they are. REMOTE is a "
        "remote, a URL or a path; without it, the current branch's remote, else origin.\n\n"
        "A command that came this way is shown, and needs a yes, before it first runs.",
    .examples =
        (const Example[]){
            {"Take in the team's runs and experiments", "benchbook pull"},
            {"Into a notebook of their own", "benchbook pull origin --notebook team.db"},
            {0},
        },
    .most_operands = 1,
    .run = run_pull,
};
