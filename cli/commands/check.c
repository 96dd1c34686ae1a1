#include "session/check.h"
#include "base/quantity.h"
#include "cli/request.h"
#include "pages/gate_page.h"

static int check_usage(const Context *context, Error *error) {
    bool named = context->operands.count > 0 || option_given(context, "benchmark");
    if (option_given(context, "all") && (named || context->arguments->command_words.count > 0)) {
        return FAIL(error, ERROR_USAGE, "--all goes with no name and no command");
    }
    if (option_given(context, "against")) {
        return 0;
    }
    const char *measuring = context->arguments->command_words.count > 0 ? "" : NULL;
    const Option *const tables[] = {control_options, sampling_options, consent_options};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const Option *option = tables[i]; option->name; option++) {
            measuring = option_given(context, option->name) ? option->name : measuring;
        }
    }
    if (measuring) {
        error_set(error, ERROR_USAGE, "%s%s is for measuring, which check does only with --against",
                  *measuring ? "--" : "a command", measuring);
        return FAIL_HINT(error, "add --against REF, or measure first with: benchbook run");
    }
    return 0;
}

static int run_check(Context *context, Error *error) {
    CheckRequest check = {.all = option_given(context, "all"),
                          .with_goals = option_given(context, "goals"),
                          .limit_is_given = option_given(context, "max-slowdown")};
    const char *limit = check.limit_is_given ? option_value(context, "max-slowdown") : "5%";
    TRY(check_usage(context, error));
    TRY(request_read(context, &check.request, error));
    TRY(quantity_parse_percent("--max-slowdown", limit, &check.request.max_slowdown, error));
    check.request.is_gate = true;

    Gate gate;
    Error first = {0};
    TRY(check_judge(context->project, &check, &gate, &first, error));
    gate_page(context->page, &gate);
    context->print_page_on_failure = true;
    context->exit_status = gate.result == GATE_FAILED;
    if (first.message[0]) {
        *error = first;
        return -1;
    }
    EACH (entry, &gate.entries) {
        if (entry->result == GATE_UNJUDGED) {
            StringList reasons = gate_reasons(context->arena, &gate, entry);
            return FAIL(error, ERROR_USAGE, "cannot judge %s: %s", entry->name,
                        strings_join(context->arena, &reasons, "; "));
        }
    }
    return 0;
}

static const Option options[] = {
    {"all", .help = "Check every benchmark of the notebook and of benchbook.json"},
    {"max-slowdown", .kind = OPTION_VALUE, .value_name = "PERCENT",
     .help = "How much worse a case may get in the judged metric (default 5%)"},
    {"goals", .help = "Also fail when a goal is missed"},
    {0},
};

const Command check_command = {
    .name = "check",
    .rank = 210,
    .usage = "[NAME|--all] [--against REF] [OPTIONS] [-- COMMAND [ARG]...]",
    .summary = "Fail when the code got slower: a gate for CI",
    .description =
        "Exits with 1 when a case is slower than the limit with its whole interval, when the "
        "output changed, when a --limit is exceeded, or with --goals when a goal is missed. Exits "
        "with 2 when there is nothing "
        "to "
        "judge, so that is never a pass.\n\n"
        "With --against it first measures the work tree beside that code, until each case is "
        "clearly within or beyond the limit or the budget ends, and takes the options of run. "
        "Without, it judges the latest run against its control, else its experiment's \"before\", "
        "else the last run before it that was not discarded.",
    .options = {options, criteria_options, drift_options, control_options, sampling_options,
                consent_options},
    .examples =
        (const Example[]){
            {"Is this branch slower than main?", "benchbook check --against main"},
            {"In CI, with a comment for the pull request",
             "benchbook check --all --against main --max-slowdown 10% -o comment.md"},
            {"Does the latest run meet its goals?", "benchbook check --goals"},
            {0},
        },
    .most_operands = 1,
    .operand_completion = COMPLETE_BENCHMARK,
    .takes_command = true,
    .run = run_check,
};
