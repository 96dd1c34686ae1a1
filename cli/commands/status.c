#include "cli/context.h"
#include "pages/status_page.h"

static int run_status(Context *context, Error *error) {
    BenchmarkStatusList statuses;
    TRY(status_load(context->project, &statuses, error));
    status_page(context->page, context->project, &statuses);
    return 0;
}

const Command status_command = {
    .name = "status",
    .rank = 55,
    .usage = "[-b NAME]",
    .summary = "Say where the work stands, and what comes next",
    .description = "Gives each benchmark's standing, goal and open experiment, and whether the "
                   "code in the work tree has been measured. The next command is for the "
                   "benchmark last used, or the one that -b names. Nothing is run.",
    .examples =
        (const Example[]){
            {"Where was I?", "benchbook status"},
            {0},
        },
    .run = run_status,
};
