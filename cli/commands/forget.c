#include "base/format.h"
#include "cli/refs.h"
#include "db/goals.h"
#include "db/runs.h"
#include "pages/wording.h"

/* REFs pass over forgotten runs, so `last` and labels are looked for among those here. */
static int find_forgotten(Context *context, const char *text, int64_t *id, Error *error) {
    RunFilter filter = {.benchmark = option_value(context, "benchmark"),
                        .label = text_equal(text, "last") ? NULL : text,
                        .only_forgotten = true};
    return db_find_run(context->notebook, &filter, id, error);
}

static int run_forget(Context *context, Error *error) {
    const char *text = context->operands.items[0];
    bool forgets = !option_given(context, "undo");
    Notebook *notebook = NULL;
    TRY(context_notebook(context, &notebook, error));
    Ref ref = {0};
    if (!forgets) {
        TRY(find_forgotten(context, text, &ref.run_id, error));
    }
    if (!ref.run_id) {
        TRY(ref_resolve(context, NULL, text, &ref, error));
    }
    if (!forgets && ref.experiment_id) {
        RunFilter filter = {.experiment_id = ref.experiment_id, .only_forgotten = true};
        TRY(db_find_run(notebook, &filter, &ref.run_id, error));
    }
    TRY(ref_require_run(&ref, text, error));
    Run *run = NULL;
    int64_t former_baseline = 0;
    int64_t baseline = 0;
    TRY(db_load_run(notebook, context->arena, ref.run_id, RUN_WITHOUT_SAMPLES, &run, error));
    const char *benchmark = run ? run->benchmark : NULL;
    TRY(db_find_baseline(notebook, benchmark, &former_baseline, error));
    TRY(db_forget_run(notebook, ref.run_id, forgets, error));
    TRY(db_find_baseline(notebook, benchmark, &baseline, error));

    Cell id = cell_id(context->arena, 'r', ref.run_id);
    doc_field(context->page, "id", NULL, id);
    doc_field(context->page, "forgotten", NULL, cell_boolean(forgets));
    if (forgets) {
        doc_line(context->page, TONE_PLAIN,
                 "%s  forgotten; `benchbook forget --undo %s` brings it back", id.text, id.text);
    } else {
        doc_line(context->page, TONE_PLAIN, "%s  counts again", id.text);
    }
    baseline_change_line(context->page, benchmark, former_baseline, baseline);
    return 0;
}

const Command forget_command = {
    .name = "forget",
    .rank = 100,
    .usage = "[--undo] REF",
    .summary = "Leave a mistaken run out of defaults and reports",
    .description = "Nothing is deleted: the run can still be named by its number, and `log --all` "
                   "lists it. It still counts as an attempt at its experiment, so that trying "
                   "again until it works cannot confirm a hypothesis.",
    .options = {(const Option[]){{"undo", .help = "Bring a forgotten run back"}, {0}}},
    .examples =
        (const Example[]){
            {"The last run measured the wrong thing", "benchbook forget last"},
            {"Bring a run back", "benchbook forget --undo r7"},
            {0},
        },
    .fewest_operands = 1,
    .most_operands = 1,
    .operand_completion = COMPLETE_REF,
    .run = run_forget,
};
