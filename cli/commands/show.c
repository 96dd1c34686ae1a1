#include "cli/context.h"
#include "db/experiments.h"
#include "notebook/refs.h"
#include "pages/record_pages.h"
#include "pages/wording.h"

static int show(Context *context, Error *error) {
    const char *text = context->operands.count > 0 ? context->operands.items[0] : "last";
    Ref ref;
    TRY(ref_resolve(context->project, NULL, text, &ref, error));
    if (ref.experiment_id != 0) {
        Experiment *experiment = NULL;
        TRY(db_load_experiment(context->project->notebook, context->arena, ref.experiment_id,
                               &experiment, error));
        doc_set_title(context->page, text_printf(context->arena, "Experiment %s",
                                                 format_id('e', experiment->id).text));
        return page_experiment(context->project, context->page, experiment, error);
    }
    Run *run = NULL;
    TRY(ref_load(context->project, &ref, text, &run, error));
    doc_set_title(context->page,
                  text_printf(context->arena, "Run %s of %s", run_display_name(context->arena, run),
                              run->benchmark));
    return page_run(context->project, context->page, run, PAGE_FULL, error);
}

static const Example examples[] = {
    {"The last run", "benchbook show"},
    {"An experiment, with its runs and outcome", "benchbook show e3"},
    {"Every sample of a run, for a spreadsheet", "benchbook show r7 --format csv -o samples.csv"},
    {0},
};

const Command show_command = {
    .name = "show",
    .rank = 80,
    .usage = "[REF]",
    .summary = "Show one run or experiment in full",
    .description =
        "For a run: its comparison, the median, mean, spread, percentiles and histogram of each "
        "case, its counters, what it was measured on, and its notes. JSON and CSV hold every "
        "sample. Without a REF, the last run.\n\n"
        "For an experiment: the hypothesis, the prediction, each run that tested it, the outcome "
        "and the conclusion.",
    .examples = examples,
    .most_operands = 1,
    .operand_completion = COMPLETE_REF,
    .is_for_own_eyes = true,
    .run = show,
};
