#include "base/file.h"
#include "cli/table_options.h"
#include "db/experiments.h"
#include "notebook/importing.h"
#include "notebook/judging.h"
#include "notebook/refs.h"
#include "pages/record_pages.h"
#include "pages/wording.h"

#include <string.h>

static bool names_a_file(const char *text) {
    return text_equal(text, "-") || (file_exists(text) && !file_is_folder(text));
}

static int load_file(Context *context, const char *path, Run **run, Error *error) {
    TableOptions options;
    TRY(table_options_read(context, &options, error));
    return result_file_load(context->arena, &options, path, run, error);
}

/* A name such as old.json is a file if there is one. A bare word such as r7 is first tried as a
 * REF.
 */
static int load_side(Context *context, const char *text, Run **run, Error *error) {
    bool is_file = names_a_file(text);
    bool is_surely_a_path = text_equal(text, "-") || text[0] == '/' || text[0] == '.';
    if (is_surely_a_path || (is_file && strchr(text, '.'))) {
        return load_file(context, text, run, error);
    }
    if (ref_load_run(context->project, text, run, error) == 0) {
        return 0;
    }
    if (is_file) {
        *error = (Error){0};
        return load_file(context, text, run, error);
    }
    return strchr(text, '.') && error->kind == ERROR_USAGE
               ? FAIL_CONTEXT(error, "there is no file %s", text)
               : -1;
}

static int judge_last(Context *context, Comparison **comparison, Error *error) {
    Run *after = NULL;
    TRY(ref_load_run(context->project, "last", &after, error));
    TRY(judge_latest(context->project, after, PREVIOUS_TO_COMPARE, comparison, error));
    if (!*comparison) {
        error_set(error, ERROR_USAGE, "%s has no run before %s to compare it with",
                  after->benchmark, format_id('r', after->id).text);
        return FAIL_HINT(error, "change the code and `benchbook run` again, or name two runs: "
                                "benchbook compare BEFORE AFTER");
    }
    return 0;
}

static int judge_named_experiment(Context *context, int64_t id, Comparison **comparison,
                                  Error *error) {
    Experiment *experiment = NULL;
    TRY(db_load_experiment(context->project->notebook, context->arena, id, &experiment, error));
    TRY(judge_experiment(context->project, context->arena, experiment, RUN_WITH_SAMPLES, comparison,
                         error));
    if (!*comparison) {
        error_set(error, ERROR_USAGE, "no run has tested %s", format_id('e', id).text);
        return FAIL_HINT(error,
                         "`benchbook show %s` has its hypothesis; while it is open, "
                         "`benchbook run` tests it",
                         format_id('e', id).text);
    }
    return 0;
}

static int judge_named_pair(Context *context, const char *before_text, const char *after_text,
                            Comparison **comparison, Error *error) {
    Run *before = NULL;
    Run *after = NULL;
    TRY(load_side(context, before_text, &before, error));
    TRY(load_side(context, after_text, &after, error));
    if (before->id != 0 && before->id == after->id) {
        error_set(error, ERROR_USAGE, "before and after are the same run, %s",
                  format_id('r', after->id).text);
        return FAIL_HINT(error, "name another run, or use `benchbook compare` alone for the last "
                                "run against what came before it");
    }
    return judge_pair(context->project, context->arena, before, after, comparison, error);
}

static int judge_operands(Context *context, Comparison **comparison, Error *error) {
    const StringList *operands = &context->operands;
    if (operands->count == 0) {
        return judge_last(context, comparison, error);
    }
    if (operands->count == 2) {
        return judge_named_pair(context, operands->items[0], operands->items[1], comparison, error);
    }
    Ref ref;
    Error ignored; /* loading the side reports it, or finds a file */
    if (operands->items[0][0] == 'e' &&
        ref_resolve(context->project, NULL, operands->items[0], &ref, &ignored) == 0 &&
        ref.experiment_id != 0) {
        return judge_named_experiment(context, ref.experiment_id, comparison, error);
    }
    return judge_named_pair(context, operands->items[0], "last", comparison, error);
}

static int compare(Context *context, Error *error) {
    Arena *arena = context->arena;
    Comparison *comparison = NULL;
    TRY(judge_operands(context, &comparison, error));
    if (comparison->cases.count == 0) {
        error_set(error, ERROR_USAGE, "no case is on both sides: %s has %s, and %s has %s",
                  run_display_name(arena, comparison->before),
                  strings_summarise(arena, &comparison->only_before, 3),
                  run_display_name(arena, comparison->after),
                  strings_summarise(arena, &comparison->only_after, 3));
        return FAIL_HINT(error, "cases are matched by name; `benchbook log` lists other runs");
    }
    doc_set_title(context->page,
                  text_printf(arena, "%s against %s", run_display_name(arena, comparison->after),
                              run_display_name(arena, comparison->before)));
    return page_comparison(context->project, context->page, comparison, error);
}

static const Example examples[] = {
    {"The last run against its control, or what came before", "benchbook compare"},
    {"The baseline against the last run", "benchbook compare baseline"},
    {"What an experiment measured", "benchbook compare e3"},
    {"Two result files, from a machine that is steady within 5%",
     "benchbook compare old.json new.json --drift 5%"},
    {0},
};

const Command compare_command = {
    .name = "compare",
    .rank = 40,
    .usage = "[BEFORE [AFTER]]",
    .summary = "Compare two runs, or two result files",
    .description =
        "BEFORE and AFTER are each a REF, or a file that `import` reads; two files need no "
        "notebook. With one, AFTER is the last run, but an experiment alone gives its own "
        "comparison. With none, the last run is compared with its control, else with its "
        "experiment's \"before\", else with the run before it.\n\n"
        "Runs that were measured in the same rounds are judged pair by pair. Between any others "
        "the machine may have drifted, so a verdict must hold beyond an allowance for that; short "
        "of it, a difference only looks faster or slower.",
    .options = {drift_options, table_options},
    .examples = examples,
    .most_operands = 2,
    .operand_completion = COMPLETE_REF_OR_FILE,
    .opens_notebook_late = true,
    .run = compare,
};
