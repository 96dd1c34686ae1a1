#include "base/quantity.h"
#include "cli/context.h"
#include "notebook/benchmarks.h"
#include "pages/log_page.h"

enum {
    USUAL_COUNT = 20
};

static int read_filter(Context *context, LogFilter *filter, Error *error) {
    *filter = (LogFilter){.text = option_value(context, "grep"),
                          .with_forgotten = option_given(context, "all"),
                          .only_experiments = option_given(context, "experiments")};
    if (context->operands.count > 0) {
        if (filter->text) {
            return FAIL(error, ERROR_USAGE,
                        "give the text to look for once, with or without --grep");
        }
        filter->text = context->operands.items[0];
    }
    int64_t count = filter->with_forgotten ? 0 : USUAL_COUNT;
    if (option_given(context, "count")) {
        TRY(quantity_parse_integer("--count", option_value(context, "count"), 1, INT32_MAX, &count,
                                   error));
    }
    filter->limit = (size_t)count;
    filter->is_folded = !filter->text && !filter->with_forgotten &&
                        context->format != FORMAT_JSON && context->format != FORMAT_CSV;
    return project_named_benchmark(context->project, &filter->benchmark, error);
}

static void explain_emptiness(const Context *context, const LogFilter *filter) {
    Node *page = context->page;
    if (filter->text) {
        doc_line(page, TONE_PLAIN, "No entry mentions '%s'.", filter->text);
    } else if (filter->only_experiments) {
        doc_line(page, TONE_PLAIN, "No experiment yet. Open one with `benchbook hypothesis TEXT`.");
    } else {
        doc_line(page, TONE_PLAIN, "Nothing to list yet. Time your program as it is now:");
        doc_line(page, TONE_STRONG, "%s", project_first_command(context->project));
    }
}

/* Whether the entries would be others without folding. */
static int is_any_folded(Context *context, LogFilter filter, const LogEntryList *entries,
                         bool *is_any, Error *error) {
    LogEntryList whole = *entries;
    if (filter.is_folded) {
        filter.is_folded = false;
        TRY(db_read_log(context->project->notebook, context->arena, &filter, &whole, error));
    }
    *is_any = whole.count != entries->count;
    for (size_t i = 0; !*is_any && i < whole.count; i++) {
        *is_any = whole.items[i].kind != entries->items[i].kind ||
                  whole.items[i].id != entries->items[i].id;
    }
    return 0;
}

static int run_log(Context *context, Error *error) {
    LogFilter filter;
    TRY(read_filter(context, &filter, error));
    size_t most = filter.limit;
    filter.limit += most > 0; /* one more tells whether there are more */
    LogEntryList entries;
    TRY(db_read_log(context->project->notebook, context->arena, &filter, &entries, error));
    bool has_folded = false;
    TRY(is_any_folded(context, filter, &entries, &has_folded, error));
    bool has_more = most > 0 && entries.count > most;
    entries.count -= has_more;

    TRY(page_log(context->project, context->page, &entries, error));
    doc_field(context->page, "more", NULL, cell_boolean(has_more));
    if (has_more) {
        doc_line(context->page, TONE_FAINT, "There is more: use -n COUNT or --all.");
    }
    if (has_folded) {
        doc_line(context->page, TONE_FAINT,
                 "Controls, checks and other such runs are folded away; --all lists them.");
    } else if (entries.count == 0) {
        explain_emptiness(context, &filter);
    }
    return 0;
}

static const Option options[] = {
    {"count", 'n', OPTION_VALUE, "COUNT", .help = "How many entries to list (20)"},
    {"grep", 0, OPTION_VALUE, "TEXT", .help = "Only entries that mention this; the same as TEXT"},
    {"experiments", .help = "Only the experiments"},
    {"all", .help = "Every entry, folded and forgotten runs included"},
    {0},
};

const Command log_command = {
    .name = "log",
    .rank = 70,
    .usage = "[TEXT] [-b NAME] [-n COUNT] [--experiments] [--all]",
    .summary = "List runs, experiments and notes, newest first",
    .description = "Lists all benchmarks, unless -b names one. TEXT is looked for in hypotheses, "
                   "conclusions, notes, labels, commands, branches and commit subjects, without "
                   "regard to the case of A to Z.\n\n"
                   "Controls, and the runs of check, history and a matrix, are folded "
                   "away, except in a search, JSON and CSV.",
    .options = {options},
    .examples =
        (const Example[]){
            {"See the latest work", "benchbook log"},
            {"Have I tried this before?", "benchbook log \"hash table\""},
            {"The last five entries of one benchmark", "benchbook log -b words -n 5"},
            {0},
        },
    .most_operands = 1,
    .run = run_log,
};
