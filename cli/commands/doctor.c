#include "base/file.h"
#include "cli/context.h"
#include "db/recorder.h"
#include "measure/checkup.h"
#include "pages/diagnosis_page.h"
#include "session/instruments.h"
#include "workspace/workspace.h"

/* A notebook that cannot be opened is a finding like any other. */
static void check_notebook(Project *project, Checkup *checkup) {
    Error error;
    checkup->notebook_path = project->notebook_path;
    checkup->notebook_exists = file_exists(project->notebook_path);
    if (project_open_notebook(project, &error) < 0 ||
        db_check_integrity(project->notebook, project->arena, &checkup->notebook_problems, &error) <
            0 ||
        db_find_live_run(project->notebook, &checkup->live_run, &error) < 0) {
        LIST_ADD(project->arena, &checkup->notebook_problems,
                 text_copy(project->arena, error.message));
    }
}

static int run_doctor(Context *context, Error *error) {
    Checkup checkup = {0};
    check_notebook(context->project, &checkup);
    TRY(checkup_machine(context->arena, &checkup, error));
    workspace_checkup(context->arena, &checkup);
    instruments_checkup(context->arena, &checkup);
    diagnosis_page(context->page, &checkup);
    if (checkup.notebook_problems.count > 0) {
        context->print_page_on_failure = true;
        return FAIL(error, ERROR_SYSTEM, "the notebook failed its check: %s",
                    checkup.notebook_problems.items[0]);
    }
    return 0;
}

static const Example examples[] = {
    {"See how small a change this machine can show right now", "benchbook doctor"},
    {0},
};

const Command doctor_command = {
    .name = "doctor",
    .rank = 220,
    .usage = "",
    .summary = "Check the clock, the machine and the notebook",
    .description =
        "Measures the clocks, the time and memory of a program that does nothing, and the present "
        "noise; looks at the load, the governor, virtualisation, counters and profilers; tells "
        "whether sides can be mounted and traced; and checks the notebook's integrity. Each "
        "problem comes with its remedy.\n\n"
        "It changes nothing. The exit status is 4 when the notebook fails its check, and otherwise "
        "0 whatever is found.",
    .examples = examples,
    .opens_notebook_late = true,
    .run = run_doctor,
};
