#include "cli/context.h"
#include "notebook/code_change.h"

static int run_diff(Context *context, Error *error) {
    CodeChange change;
    TRY(code_change_find(context->project, &context->operands, &change, error));
    Outgoing outgoing = {context->project};
    if (context_page_leaves(context)) {
        TRY(code_change_withhold(&outgoing, context->arena, &change, error));
        outgoing_warn(&outgoing);
    }
    if (!change.patch) {
        error_set(error, ERROR_USAGE, "there is no patch to show: %s", change.unknown);
        return FAIL_HINT(error, "%s",
                         context->project->repo
                             ? "`benchbook log` shows the code of each run; code from "
                               "another clone needs `git fetch` first"
                             : "code is recorded only in a git repository");
    }
    StringList lacking = {0};
    patch_find_withheld(context->arena, change.patch, &lacking);
    if (lacking.count > 0 && outgoing.withheld.count == 0) {
        doc_warn(context->page, "files-withheld",
                 "this is not the whole change: the clone that the code came from withheld %s",
                 strings_summarise(context->arena, &lacking, 8));
    }
    doc_field(context->page, "before", NULL, cell_text(change.before.name));
    doc_field(context->page, "after", NULL, cell_text(change.after.name));
    if (*change.patch) {
        doc_verbatim(context->page, "patch", change.patch);
        project_say(context->project, "from %s to %s", change.before.name, change.after.name);
    } else {
        doc_field(context->page, "patch", NULL, cell_text(""));
        project_say(context->project, "%s and %s have the same code", change.before.name,
                    change.after.name);
    }
    if (change.before.definition && change.after.definition) {
        StringList changes =
            definition_changes(context->arena, change.before.definition, change.after.definition);
        if (changes.count > 0) {
            doc_warn(context->page, "definition-changed", "the definition changed too: %s",
                     strings_join(context->arena, &changes, ", "));
        }
    }
    return 0;
}

const Command diff_command = {
    .name = "diff",
    .rank = 90,
    .usage = "[REF [REF]]",
    .summary = "Show how the code changed, as a patch",
    .description =
        "Compares the code as it was measured, uncommitted edits included. With no REF it shows "
        "your edits since the open experiment's \"before\", or else what the last run changed. An "
        "experiment by itself gives its change. Any other single REF is compared with the work "
        "tree.\n\n"
        "Standard output holds only the patch, so it can be piped to git apply.",
    .examples =
        (const Example[]){
            {"What have I changed for this hypothesis?", "benchbook diff"},
            {"Between two runs", "benchbook diff r3 r7"},
            {"Bring back a discarded experiment", "benchbook diff e2 | git apply"},
            {0},
        },
    .most_operands = 2,
    .operand_completion = COMPLETE_REF,
    .is_for_own_eyes = true,
    .run = run_diff,
};
