#include "base/clock.h"
#include "base/format.h"
#include "cli/before.h"
#include "cli/judging.h"
#include "cli/pages.h"
#include "cli/refs.h"
#include "cli/writing.h"
#include "db/experiments.h"

static int find_named(Context *context, const char *text, Experiment **experiment, Error *error) {
    Ref ref;
    TRY(ref_resolve(context, NULL, text, &ref, error));
    TRY(db_load_experiment(context->notebook, context->arena, ref.experiment_id, experiment,
                           error));
    if (!*experiment) {
        error_set(error, ERROR_USAGE, "--experiment: '%s' is not an experiment", text);
        return FAIL_HINT(error, "name one by its number, such as e3");
    }
    if ((*experiment)->decision != DECISION_NONE) {
        error_set(error, ERROR_USAGE, "%s is concluded already: %s", text,
                  decision_names[(*experiment)->decision]);
        return FAIL_HINT(error, "add second thoughts with: benchbook note %s TEXT", text);
    }
    return 0;
}

static int find_experiment(Context *context, Experiment **experiment, Error *error) {
    const char *named = option_value(context, "experiment");
    TRY(named ? find_named(context, named, experiment, error)
              : writing_open_experiment(context, experiment, error));
    if (!*experiment) {
        error_set(error, ERROR_USAGE, "no experiment is open");
        return FAIL_HINT(error, "open one with `benchbook hypothesis TEXT`, or name an undecided "
                                "one with --experiment");
    }
    return 0;
}

static int describe(Context *context, const Experiment *experiment, Error *error) {
    Comparison *comparison = NULL;
    TRY(judge_experiment(context, context->arena, experiment, RUN_WITH_TIMES, &comparison, error));
    const char *outcome = comparison ? outcome_names[comparison->outcome] : NULL;
    bool is_kept = experiment->decision == DECISION_KEEP;
    doc_line(context->page, TONE_STRONG, "%s  %s: %s", format_id('e', experiment->id).text,
             is_kept ? "kept" : "discarded", experiment->text);
    if (outcome) {
        doc_line(context->page, TONE_PLAIN, "Outcome: %s, %s in %s.", outcome,
                 format_speedup(comparison->speedup.value).text,
                 format_id('r', comparison->after->id).text);
    } else {
        doc_line(context->page, TONE_DOUBTFUL, "No run has tested it.");
    }
    if (!is_kept) {
        doc_line(context->page, TONE_FAINT, "No file was touched: undo the change yourself.");
        TRY(before_describe_return(context, experiment, error));
    }
    Node *record = doc_only_for(doc_group(context->page, NULL, NULL), AUDIENCE_JSON);
    return page_experiment(context, record, experiment, error);
}

static int run_conclude(Context *context, Error *error) {
    bool keeps = option_given(context, "keep");
    if (keeps == option_given(context, "discard")) {
        error_set(error, ERROR_USAGE, "conclude needs either --keep or --discard");
        return FAIL_HINT(error, "say whether the change stays: benchbook conclude --keep \"why\"");
    }
    Experiment *experiment = NULL;
    TRY(find_experiment(context, &experiment, error));
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(context->notebook, &transaction, error));
    /* Another process may have concluded it while this one waited for its turn. */
    TRY(find_named(context, format_id('e', experiment->id).text, &experiment, error));
    const char *text = context->operands.count ? context->operands.items[0] : NULL;
    experiment->decision = keeps ? DECISION_KEEP : DECISION_DISCARD;
    experiment->conclusion = text_is_empty(text) ? NULL : text;
    experiment->closed_at = timestamp_now(context->arena);
    TRY(db_update_experiment(context->notebook, experiment, error));
    TRY(db_commit(&transaction, error));
    return describe(context, experiment, error);
}

static const Option options[] = {
    {"keep", .help = "The change stays"},
    {"discard", .help = "The change goes; its runs will not be anyone's \"before\""},
    {"experiment", 0, OPTION_VALUE, "eN", COMPLETE_REF,
     "Decide this experiment, such as one that a new hypothesis closed"},
    {0},
};

const Command conclude_command = {
    .name = "conclude",
    .rank = 50,
    .usage = "--keep|--discard [TEXT]",
    .summary = "Close the open experiment with a decision",
    .description = "Records whether the change stays, and what you learned. The outcome "
                   "(confirmed, refuted and so on) comes from the measurements; the decision is "
                   "yours. No file is touched.",
    .options = {options},
    .examples =
        (const Example[]){
            {"Keep the change", "benchbook conclude --keep \"Tokenising is the hot spot now\""},
            {"Give it up", "benchbook conclude --discard \"The compiler did this already\""},
            {0},
        },
    .most_operands = 1,
    .run = run_conclude,
};
