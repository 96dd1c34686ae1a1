#include "cli/code_change.h"
#include "cli/refs.h"
#include "db/experiments.h"
#include "db/runs.h"

static int state_of_ref(Context *context, const char *text, const Ref *ref, CodeState *state,
                        Error *error) {
    if (ref->is_revision) {
        *state = (CodeState){text, ref->code};
        return 0;
    }
    TRY(ref_require_run(ref, text, error));
    Run *run = NULL;
    TRY(db_load_run(context->notebook, context->arena, ref->run_id, RUN_WITHOUT_SAMPLES, &run,
                    error));
    *state = code_state_of_run(context->arena, run);
    return 0;
}

static int resolve_state(Context *context, const char *text, CodeState *state, Error *error) {
    Ref ref;
    TRY(ref_resolve(context, NULL, text, &ref, error));
    return state_of_ref(context, text, &ref, state, error);
}

static int change_of_experiment(Context *context, int64_t id, const Run *after, CodeChange *change,
                                Error *error) {
    Experiment *experiment = NULL;
    TRY(db_load_experiment(context->notebook, context->arena, id, &experiment, error));
    return code_change_of_experiment(context, context->arena, experiment, after, change, error);
}

/* Against its control, else its experiment's "before", else the run before it, else its commit. */
static int change_of_run(Context *context, int64_t id, CodeChange *change, Error *error) {
    Arena *arena = context->arena;
    Run *run = NULL;
    TRY(db_load_run(context->notebook, arena, id, RUN_WITHOUT_SAMPLES, &run, error));
    int64_t before_id = run->control_id;
    if (before_id == 0 && run->experiment_id != 0) {
        return change_of_experiment(context, run->experiment_id, run, change, error);
    }
    RunFilter earlier = {.benchmark = run->benchmark,
                         .older_than = run->id,
                         .roles = ~BIT(ROLE_CONTROL),
                         .statuses = BIT(RUN_COMPLETE)};
    TRY(before_id == 0 ? db_find_run(context->notebook, &earlier, &before_id, error) : 0);
    CodeState before = {"its commit", {run->code.commit, run->code.commit}};
    if (before_id != 0) {
        TRY(state_of_ref(context, "", &(Ref){.run_id = before_id}, &before, error));
    } else if (!run->code.commit) {
        before = (CodeState){"an earlier run"};
    }
    return code_change_between(context, arena, before, code_state_of_run(arena, run), change,
                               error);
}

static int change_to_work_tree(Context *context, CodeState before, CodeChange *change,
                               Error *error) {
    CodeState now;
    TRY(code_state_of_work_tree(context, before.definition, &now, error));
    return code_change_between(context, context->arena, before, now, change, error);
}

static int default_change(Context *context, CodeChange *change, Error *error) {
    const char *benchmark = NULL;
    Experiment *open = NULL;
    TRY(context_benchmark(context, &benchmark, error));
    TRY(db_find_open_experiment(context->notebook, context->arena, benchmark, &open, error));
    CodeState before = {0};
    TRY(open ? code_state_before(context, context->arena, open, &before, error) : 0);
    if (before.name) {
        return change_to_work_tree(context, before, change, error);
    }
    Ref last;
    TRY(ref_resolve(context, NULL, "last", &last, error));
    return change_of_run(context, last.run_id, change, error);
}

static int find_change(Context *context, CodeChange *change, Error *error) {
    const StringList *operands = &context->operands;
    if (operands->count == 0) {
        return default_change(context, change, error);
    }
    Ref ref;
    TRY(ref_resolve(context, NULL, operands->items[0], &ref, error));
    if (operands->count == 1 && ref.experiment_id != 0) {
        return change_of_experiment(context, ref.experiment_id, NULL, change, error);
    }
    CodeState before;
    CodeState after;
    TRY(state_of_ref(context, operands->items[0], &ref, &before, error));
    if (operands->count == 1) {
        return change_to_work_tree(context, before, change, error);
    }
    TRY(resolve_state(context, operands->items[1], &after, error));
    return code_change_between(context, context->arena, before, after, change, error);
}

static int run_diff(Context *context, Error *error) {
    Notebook *notebook = NULL;
    CodeChange change;
    TRY(context_notebook(context, &notebook, error));
    TRY(find_change(context, &change, error));
    if (!change.patch) {
        error_set(error, ERROR_USAGE, "there is no patch to show: %s", change.unknown);
        return FAIL_HINT(error, "%s",
                         context->repo ? "`benchbook log` shows the code of each run; code from "
                                         "another clone needs `git fetch` first"
                                       : "code is recorded only in a git repository");
    }
    doc_field(context->page, "before", NULL, cell_text(change.before.name));
    doc_field(context->page, "after", NULL, cell_text(change.after.name));
    if (*change.patch) {
        doc_verbatim(context->page, "patch", change.patch);
        context_say("from %s to %s", change.before.name, change.after.name);
    } else {
        doc_field(context->page, "patch", NULL, cell_text(""));
        context_say("%s and %s have the same code", change.before.name, change.after.name);
    }
    if (change.before.definition && change.after.definition) {
        StringList changes =
            definition_changes(context->arena, change.before.definition, change.after.definition);
        if (changes.count > 0) {
            doc_warn(context->page, "definition-changed",
                     text_printf(context->arena, "the definition changed too: %s",
                                 strings_join(context->arena, &changes, ", ")));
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
    .run = run_diff,
};
