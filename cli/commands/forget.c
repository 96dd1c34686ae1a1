#include "cli/context.h"
#include "notebook/baseline.h"
#include "notebook/refs.h"
#include "notebook/run_queries.h"
#include "pages/wording.h"

static int run_forget(Context *context, Error *error) {
    const char *text = context->operands.items[0];
    bool forgets = !option_given(context, "undo");
    Project *project = context->project;
    Ref ref = {0};
    /* REFs pass over forgotten runs, so `last` and labels are looked for among those first. */
    if (!forgets) {
        const char *label = text_equal(text, "last") ? NULL : text;
        TRY(run_find(project, runs_forgotten(project->benchmark, label, 0), &ref.run_id, error));
    }
    if (!ref.run_id) {
        TRY(ref_resolve(project, NULL, text, &ref, error));
    }
    if (!forgets && ref.experiment_id) {
        TRY(run_find(project, runs_forgotten(NULL, NULL, ref.experiment_id), &ref.run_id, error));
    }
    TRY(ref_require_run(&ref, text, error));
    BaselineShift shift;
    TRY(baseline_forget_run(project, ref.run_id, forgets, &shift, error));

    Cell id = cell_id(context->arena, 'r', ref.run_id);
    doc_field(context->page, "id", NULL, id);
    doc_field(context->page, "forgotten", NULL, cell_boolean(forgets));
    if (forgets) {
        doc_line(context->page, TONE_PLAIN,
                 "%s  forgotten; `benchbook forget --undo %s` brings it back", id.text, id.text);
    } else {
        doc_line(context->page, TONE_PLAIN, "%s  counts again", id.text);
    }
    baseline_change_line(context->page, shift.benchmark, shift.former_id, shift.present_id);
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
