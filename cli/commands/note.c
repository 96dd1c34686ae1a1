#include "base/clock.h"
#include "base/format.h"
#include "base/random.h"
#include "cli/refs.h"
#include "cli/writing.h"
#include "db/experiments.h"
#include "db/runs.h"

/* The open experiment, else the last run; failing both, the note is about neither. */
static int find_usual_subject(Context *context, Note *note, Error *error) {
    Experiment *experiment = NULL;
    TRY(writing_open_experiment(context, &experiment, error));
    if (experiment) {
        note->experiment_id = experiment->id;
        return 0;
    }
    if (option_given(context, "benchmark")) {
        TRY(context_benchmark(context, &note->benchmark, error));
    }
    RunFilter last = {.benchmark = note->benchmark, .roles = ~BIT(ROLE_CONTROL)};
    return db_find_run(context->notebook, &last, &note->run_id, error);
}

static int find_named_subject(Context *context, const char *text, Note *note, Error *error) {
    Ref ref;
    TRY(ref_resolve(context, NULL, text, &ref, error));
    note->experiment_id = ref.experiment_id;
    note->run_id = ref.experiment_id ? 0 : ref.run_id;
    return ref.experiment_id ? 0 : ref_require_run(&ref, text, error);
}

static int adopt_benchmark(Context *context, Note *note, Error *error) {
    Run *run = NULL;
    Experiment *experiment = NULL;
    TRY(db_load_run(context->notebook, context->arena, note->run_id, RUN_WITHOUT_SAMPLES, &run,
                    error));
    TRY(db_load_experiment(context->notebook, context->arena, note->experiment_id, &experiment,
                           error));
    note->benchmark = run ? run->benchmark : experiment ? experiment->benchmark : note->benchmark;
    return 0;
}

static int run_note(Context *context, Error *error) {
    Arena *arena = context->arena;
    Note note = {.uid = random_uid(arena), .text = *LIST_LAST(&context->operands)};
    TRY(writing_check_text("note", note.text, error));
    if (context->operands.count > 1) {
        TRY(find_named_subject(context, context->operands.items[0], &note, error));
    } else if (ref_is_reserved(note.text)) {
        error_set(error, ERROR_USAGE, "the note on %s has no text", note.text);
        return FAIL_HINT(error, "benchbook note %s \"what you noticed\"", note.text);
    } else {
        TRY(find_usual_subject(context, &note, error));
    }
    TRY(adopt_benchmark(context, &note, error));
    note.written_at = timestamp_now(arena);
    TRY(db_insert_note(context->notebook, &note, error));

    Cell about = writing_note_subject(arena, &note);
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
