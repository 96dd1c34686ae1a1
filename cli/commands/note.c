#include "cli/context.h"
#include "notebook/experiments.h"
#include "pages/log_page.h"

static int run_note(Context *context, Error *error) {
    Arena *arena = context->arena;
    const StringList *operands = &context->operands;
    Note note;
    TRY(note_add(context->project, operands->count > 1 ? operands->items[0] : NULL,
                 *LIST_LAST(operands), &note, error));

    Cell about = cell_note_subject(arena, &note);
    doc_field(context->page, "id", NULL, cell_id(arena, 'n', note.id));
    doc_field(context->page, "about", NULL, about);
    doc_field(context->page, "text", NULL, cell_text(note.text));
    doc_line(context->page, TONE_PLAIN, "%s  noted%s%s", format_id('n', note.id).text,
             about.text ? " on " : "", about.text ? about.text : "");
    return 0;
}

const Command note_command = {
    .name = "note",
    .rank = 60,
    .usage = "[REF] TEXT",
    .summary = "Add a remark to a run or an experiment",
    .description = "Without a REF, the remark goes to the open experiment, else to the last run. "
                   "It appears in `log` and `show`, and cannot be changed afterwards.",
    .examples =
        (const Example[]){
            {"Remark on the work in hand", "benchbook note \"The table resizes too often\""},
            {"Explain an odd run", "benchbook note r7 \"The laptop was on battery\""},
            {0},
        },
    .fewest_operands = 1,
    .most_operands = 2,
    .operand_completion = COMPLETE_REF,
    .run = run_note,
};
