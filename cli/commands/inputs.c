#include "cli/context.h"
#include "notebook/input_sets.h"
#include "pages/inputs_page.h"

static int run_inputs(Context *context, Error *error) {
    const StringList *operands = &context->operands;
    if (operands->count == 0) {
        InputSetList sets;
        TRY(db_list_input_sets(context->project->notebook, context->arena, &sets, error));
        input_sets_page(context->page, &sets);
        return 0;
    }
    InputSet set;
    StringList paths = {operands->items + 1, operands->count - 1};
    if (paths.count > 0) {
        TRY(input_set_define(context->project, operands->items[0], &paths, &set, error));
    } else {
        TRY(input_set_load(context->project, operands->items[0], &set, error));
    }
    input_set_page(context->page, &set);
    return 0;
}

const Command inputs_command = {
    .name = "inputs",
    .rank = 110,
    .usage = "[SET [[NAME=]PATH]...]",
    .summary = "List, show or define a named set of inputs",
    .description = "A set holds files or folders that `run --inputs SET` turns into cases. "
                   "Defining it again replaces it. Each run records the size and SHA-256 that its "
                   "inputs had then; this command shows those that they have now.",
    .examples =
        (const Example[]){
            {"Define a set", "benchbook inputs texts small.txt big=corpus/all.txt"},
            {"Show it", "benchbook inputs texts"},
            {"List the sets", "benchbook inputs"},
            {0},
        },
    .most_operands = ANY_NUMBER,
    .operand_completion = COMPLETE_INPUT_SET,
    .run = run_inputs,
};
