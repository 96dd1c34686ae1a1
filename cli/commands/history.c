#include "session/history.h"
#include "cli/request.h"
#include "pages/history_page.h"

static const Option options[] = {
    {"threshold", 0, OPTION_VALUE, "PERCENT", COMPLETE_NOTHING,
     "The smallest change to look for (default 5%)"},
    {"show", .help = "Measure nothing: give what the notebook has, and say what is missing"},
    {0},
};

static const Option search_options[] = {
    {"judge", 0, OPTION_VALUE, "METRIC", COMPLETE_NOTHING,
     "The metric to follow, as for run (default: the one that the benchmark is judged by)"},
    {"retry", .help = "Try again the commits that were skipped"},
    {0},
};

static int refuse_measuring_options(const Context *context, Error *error) {
    const Option *const tables[] = {search_options, shard_options, sampling_options, NULL};
    const char *measuring = request_first_given(context, tables);
    measuring = !measuring && context->arguments->command_words.count > 0 ? "" : measuring;
    if (!measuring) {
        return 0;
    }
    error_set(error, ERROR_USAGE, "%s%s is for measuring, which --show does not do",
              *measuring ? "--" : "a command", measuring);
    return FAIL_HINT(error, "leave it out; --show gives the history that was last measured");
}

static int show_history(Context *context, const HistoryRequest *asked, Error *error) {
    Criteria typed = criteria_of(&asked->request.amendment.settings);
    History history;
    TRY(refuse_measuring_options(context, error));
    TRY(criteria_check(&typed, error));
    TRY(history_load(context->project, asked->range, criteria_threshold(&typed, 0), &history,
                     error));
    history_page(context->page, &history);
    return 0;
}

static int run_history(Context *context, Error *error) {
    HistoryRequest asked = {.range =
                                context->operands.count > 0 ? context->operands.items[0] : NULL,
                            .retries = option_given(context, "retry")};
    TRY(request_read(context, &asked.request, error));
    if (option_given(context, "show")) {
        return show_history(context, &asked, error);
    }
    History history = {0};
    int result = history_measure(context->project, &asked, &history, error);
    if (result == 0 || history.findings.points.count > 0) {
        history_page(context->page, &history);
        context->print_page_on_failure = true;
    }
    return result;
}

const Command history_command = {
    .name = "history",
    .rank = 215,
    .usage = "[RANGE] [OPTIONS] [-- COMMAND [ARG]...]",
    .summary = "Name the commits that changed the speed",
    .description =
        "Builds up to 16 evenly spaced commits of RANGE and measures them in the same rounds, with "
        "today's benchmark. Where two neighbours differ by more than the threshold it searches "
        "between them, and names a commit only after fresh rounds against its parent. Commits that "
        "do not build or run are skipped. Two steps that cancel between neighbours go unseen.\n\n"
        "RANGE is OLD..NEW, along first parents; without one it is all that leads to HEAD. What "
        "the notebook has is not measured again, so the same command goes on after an "
        "interruption.\n\n"
        "It takes the options of run, and remembers them only for a new benchmark. -n and --budget "
        "hold for each session of the search.",
    .options = {options, search_options, shard_options, sampling_options, consent_options},
    .examples =
        (const Example[]){
            {"Which commits since v1.4 changed the speed?", "benchbook history v1.4..main"},
            {"One part of eight, on one of several machines",
             "benchbook history v1.4..main --shard 2/8"},
            {"The whole as a chart, measuring nothing", "benchbook history --show -o history.html"},
            {0},
        },
    .most_operands = 1,
    .operand_completion = COMPLETE_REF,
    .takes_command = true,
    .run = run_history,
};
