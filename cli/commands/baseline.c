#include "notebook/baseline.h"
#include "cli/context.h"
#include "notebook/benchmarks.h"
#include "notebook/refs.h"
#include "pages/baseline_page.h"

static int run_baseline(Context *context, Error *error) {
    const char *benchmark = NULL;
    TRY(project_benchmark(context->project, &benchmark, error));
    if (context->operands.count > 0) {
        Run *run = NULL;
        TRY(ref_load_run(context->project, context->operands.items[0], &run, error));
        TRY(baseline_move(context->project, run, error));
        benchmark = run->benchmark;
    }
    return page_baseline(context->project, context->page, benchmark, error);
}

const Command baseline_command = {
    .name = "baseline",
    .rank = 120,
    .usage = "[REF]",
    .summary = "Show or move the run that progress is measured from",
    .description = "A benchmark's baseline is its first complete run, until you move it. Speedup "
                   "goals and the report count from it. Earlier baselines stay on record.",
    .examples = (const Example[]){{"Show the baseline", "benchbook baseline"},
                                  {"Start counting from the latest run", "benchbook baseline last"},
                                  {0}},
    .most_operands = 1,
    .operand_completion = COMPLETE_REF,
    .run = run_baseline,
};
