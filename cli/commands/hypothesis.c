#include "analysis/projection.h"
#include "base/clock.h"
#include "base/format.h"
#include "base/quantity.h"
#include "base/random.h"
#include "cli/before.h"
#include "cli/pages.h"
#include "cli/parts.h"
#include "cli/writing.h"
#include "db/benchmarks.h"
#include "db/experiments.h"
#include "pages/part_sections.h"
#include "stats/verdict.h"

#include <math.h>

static int read_prediction(Context *context, Experiment *experiment, Error *error) {
    StringList parts = option_values(context, "part");
    TRY(parts_parse(context, &parts, experiment->before_id, &experiment->parts, error));
    const char *expect = option_value(context, "expect");
    experiment->expect = parts.count ? parts_overall(&experiment->parts) : (double)NAN;
    if (expect) {
        TRY(quantity_parse_speedup("--expect", expect, &experiment->expect, error));
    }
    if (experiment->expect <= SAME_WITHIN) {
        error_set(error, ERROR_USAGE, "%s %.4g×, and a prediction must be above %.2f×",
                  expect ? "--expect is" : "the parts together give", experiment->expect,
                  SAME_WITHIN);
        return FAIL_HINT(error, "a speedup is time before ÷ time after: half the time is 2x");
    }
    return 0;
}

/* `closed` is the experiment that was open until now, or NULL. */
static int store(Context *context, Experiment *experiment, Experiment **closed, Error *error) {
    Notebook *notebook = context->notebook;
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(notebook, &transaction, error));
    TRY(db_find_open_experiment(notebook, context->arena, experiment->benchmark, closed, error));
    experiment->opened_at = timestamp_now(context->arena);
    TRY(db_insert_experiment(notebook, experiment, error));
    if (experiment->benchmark) {
        TRY(db_use_benchmark(notebook, &(Benchmark){experiment->benchmark}, error));
    }
    return db_commit(&transaction, error);
}

static void describe(Context *context, const Experiment *experiment, const Before *before) {
    Arena *arena = context->arena;
    Node *page = context->page;
    const char *next = experiment->benchmark
                           ? text_printf(arena, "the next run of %s", experiment->benchmark)
                           : "the next run";
    const char *id = cell_id(arena, 'e', experiment->id).text;
    if (before->run) {
        doc_line(page, TONE_STRONG, "%s  recorded; %s tests it against %s", id, next,
                 format_id('r', before->run->id).text);
    } else if (before->is_revision) {
        doc_line(page, TONE_STRONG, "%s  recorded; %s tests it against %.7s", id, next,
                 before->code.commit);
    } else {
        doc_line(page, TONE_STRONG, "%s  recorded; %s becomes its \"before\"", id, next);
        doc_line(page, TONE_PLAIN, "So time the code as it is, before you change it: %s",
                 experiment->benchmark ? "benchbook run" : "benchbook run -- COMMAND");
    }
    before_describe(context, page, before);
    if (!isnan(experiment->expect)) {
        doc_line(page, TONE_FAINT, "Predicted: %s, %s.", format_speedup(experiment->expect).text,
                 format_time_saved(experiment->expect).text);
    }
    parts_section(doc_only_for(doc_group(page, NULL, NULL), AUDIENCE_PEOPLE), &experiment->parts);
}

static int run_hypothesis(Context *context, Error *error) {
    Experiment experiment = {.uid = random_uid(context->arena), .text = context->operands.items[0]};
    TRY(writing_check_text("hypothesis", experiment.text, error));
    Before before;
    TRY(before_choose(context, option_value(context, "before"), &before, error));
    experiment.benchmark = before.benchmark;
    experiment.before_id = before.run ? before.run->id : 0;
    TRY(read_prediction(context, &experiment, error));
    if (before.is_revision) {
        experiment.before_commit = before.code.commit;
        TRY(vcs_keep(context->repo, &before.code, error));
    }
    Experiment *closed = NULL;
    TRY(store(context, &experiment, &closed, error));

    Node *record = doc_only_for(doc_group(context->page, NULL, NULL), AUDIENCE_JSON);
    TRY(page_experiment(context, record, &experiment, error));
    describe(context, &experiment, &before);
    if (closed) {
        const char *id = cell_id(context->arena, 'e', closed->id).text;
        doc_line(context->page, TONE_FAINT,
                 "%s is closed without a decision; `conclude --experiment %s` can still give one.",
                 id, id);
    }
    return 0;
}

static const Option options[] = {
    {"expect", 0, OPTION_VALUE, "SPEEDUP", .help = "The prediction, such as 2x or 30%"},
    {"part", 0, OPTION_LIST, "WHAT:SPEEDUP",
     .help = "Predict by Amdahl's law: a fraction of the time, a function or a region, and what it "
             "gains. --expect overrides the result"},
    {"before", 0, OPTION_VALUE, "REF", COMPLETE_REF,
     "The run to measure against, or a git revision that was never measured"},
    {0},
};

const Command hypothesis_command = {
    .name = "hypothesis",
    .rank = 10,
    .usage = "TEXT [--expect SPEEDUP] [--part WHAT:SPEEDUP]... [--before REF]",
    .summary = "Write down what you think will be faster, and why",
    .description =
        "Opens an experiment, which the benchmark's next runs test. Its text and prediction cannot "
        "change afterwards. An experiment that was still open is closed without a decision.\n\n"
        "Its \"before\" is the latest complete run of the code now in the work tree; else the "
        "current run as in report, passing over merged ones whose code this repository lacks; else "
        "the first run that follows.",
    .options = {options},
    .examples =
        (const Example[]){
            {"Predict a speedup",
             "benchbook hypothesis \"A hash table removes the linear search\" --expect 2x"},
            {"Predict from one part of the time",
             "benchbook hypothesis \"Parse in place\" --part 0.6:3x"},
            {"Test a change that is already committed",
             "benchbook hypothesis \"Fewer copies\" --before HEAD~1"},
            {0},
        },
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run_hypothesis,
};
