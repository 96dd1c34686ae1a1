#include "cli/workbench.h"

#include "base/format.h"
#include "cli/consent.h"
#include "cli/measuring/site.h"

#include <math.h>

struct Workbench {
    Yard yard;
    Site site;
};

/* Only a build from the run's own code may give other bytes and still be the same program. */
static int check_executable(const Workbench *workbench, const Run *run, Error *error) {
    const Run *now =
        site_new_run(workbench->yard.context, &workbench->site, run->benchmark, ROLE_MEASURED);
    bool rebuilt = run->code.tree && definition_get(run->definition, SETTING_BUILD);
    if (rebuilt || !run->executable.sha256 || !now->executable.sha256 ||
        text_equal(run->executable.sha256, now->executable.sha256)) {
        return 0;
    }
    error_set(error, ERROR_USAGE, "%s is no longer the program that %s measured",
              now->executable.path, format_id('r', run->id).text);
    return FAIL_HINT(error, "measure today's with `benchbook run` first");
}

static int build_code_of(Workbench *workbench, const Run *run, Error *error) {
    Site *site = &workbench->site;
    TRY(site_capture(&workbench->yard, site, error));
    if (!run->code.tree || code_same(&site->code, &run->code)) {
        TRY(site_build_here(&workbench->yard, site, error));
        return check_executable(workbench, run, error);
    }
    site->code = run->code;
    TRY(site_build_copy(&workbench->yard, site, "the old code", error));
    return site_check(workbench->yard.context, site, error);
}

int workbench_open(Context *context, const Run *run, Workbench **workbench, Error *error) {
    Workbench *made = *workbench = NEW(context->arena, Workbench);
    TRY(consent_require(context, run->definition, error));
    TRY(site_plan(context, run->definition, &made->site, error));
    TRY(site_hash_inputs(context, &made->site, error));
    EACH (input, &made->site.plan.inputs) {
        const FileRecord *then = run_find_input(run, input->name);
        if (then && !text_equal(then->sha256, input->sha256)) {
            doc_warn(context->page, "input-changed",
                     text_printf(context->arena, "%s has changed since %s", input->name,
                                 format_id('r', run->id).text));
        }
    }
    yard_open(context, run->definition, &made->yard);
    return build_code_of(made, run, error) < 0 ? yard_fail(&made->yard, error) : 0;
}

static int execute(Yard *yard, Turn *turn, Error *error) {
    Execution execution;
    progress_bar_move(&yard->progress, (Position){.doing = turn->item->name, .remaining_ns = NAN});
    int result = executor_execute(&yard->executor, turn, (OutputSink){0}, &execution, error);
    if (result == 0 && execution.sample.failed) {
        result = executor_explain(&yard->executor, turn, "the execution", &execution, error);
    }
    Error later;
    result |= executor_end_turn(&yard->executor, result < 0 ? &later : error);
    progress_bar_clear(&yard->progress);
    return result < 0 ? yard_fail(yard, error) : 0;
}

int workbench_execute(Workbench *workbench, const char *case_name, const StringList *wrapper,
                      Error *error) {
    /* A profiler may slow the command far past its usual limit. */
    workbench->site.plan.timeout_ns = 0;
    Stage stage = workbench->site.stage;
    stage.wrapper = *wrapper;
    EACH (item, &workbench->site.plan.cases) {
        if (text_equal(item->name, case_name)) {
            return execute(&workbench->yard, &(Turn){.stage = &stage, .item = item}, error);
        }
    }
    error_set(error, ERROR_USAGE, "the benchmark no longer has a case called '%s'", case_name);
    return FAIL_HINT(error, "its input set has changed; measure it again first");
}

void workbench_close(Workbench **workbench) {
    if (*workbench) {
        yard_close(&(*workbench)->yard);
        site_release(&(*workbench)->site);
        *workbench = NULL;
    }
}
