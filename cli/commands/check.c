#include "session/check.h"
#include "base/quantity.h"
#include "cli/request.h"
#include "pages/gate_page.h"
#include "pages/gate_reasons.h"
#include "pages/gate_shards.h"

static int check_shard_usage(const Context *context, bool named, Error *error) {
    if (option_given(context, "shards")) {
        const Option *const tables[] = {shard_options,   criteria_options, drift_options,
                                        control_options, sampling_options, NULL};
        const char *given = request_first_given(context, tables);
        if (named || context->arguments->command_words.count > 0) {
            return FAIL(error, ERROR_USAGE, "--shards goes with no name and no command");
        }
        if (given) {
            error_set(error, ERROR_USAGE, "--%s does not go with --shards, which measures nothing",
                      given);
            return FAIL_HINT(
                error, "each job measures with --shard K/N, and then one judges with --shards N");
        }
    } else if (option_given(context, "shard") &&
               (!option_given(context, "all") || !option_given(context, "against") ||
                option_given(context, "at"))) {
        error_set(error, ERROR_USAGE, "--shard goes with --all and --against, and with no --at");
        return FAIL_HINT(error, "as in: benchbook check --all --against main... --shard 2/8");
    }
    return 0;
}

static int check_usage(const Context *context, Error *error) {
    bool named = context->operands.count > 0 || option_given(context, "benchmark");
    if (option_given(context, "all") && (named || context->arguments->command_words.count > 0)) {
        return FAIL(error, ERROR_USAGE, "--all goes with no name and no command");
    }
    TRY(check_shard_usage(context, named, error));
    if (option_given(context, "against")) {
        return 0;
    }
    const Option *const tables[] = {control_options, sampling_options, consent_options, NULL};
    const char *measuring = request_first_given(context, tables);
    measuring = !measuring && context->arguments->command_words.count > 0 ? "" : measuring;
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
                          .limit_is_given = option_given(context, "max-slowdown"),
                          .rules.fails_undecided = option_given(context, "fail-undecided")};
    const char *limit = check.limit_is_given ? option_value(context, "max-slowdown") : "5%";
    TRY(check_usage(context, error));
    TRY(request_read(context, &check.request, error));
    TRY(quantity_parse_percent("--max-slowdown", limit, &check.rules.max_slowdown, error));
    if (option_given(context, "shards")) {
        TRY(quantity_parse_integer("--shards", option_value(context, "shards"), 1, MOST_SHARDS,
                                   &check.shards, error));
    }
    StringList accepted = option_values(context, "accept");
    EACH (pattern, &accepted) {
        LIST_ADD(context->arena, &check.rules.accepted, (Acceptance){*pattern});
    }

    Gate gate;
    Error first = {0};
    TRY(check_judge(context->project, &check, &gate, &first, error));
    gate_page(context->page, &gate);
    context->print_page_on_failure = true;
    context->exit_status = gate.result == GATE_FAILED;
    StringList faults = gate_shard_faults(context->arena, &gate);
    if (faults.count > 0) {
        error_set(error, ERROR_USAGE, "%s", strings_join(context->arena, &faults, "; "));
        return FAIL_HINT(error, "%s", gate_shard_remedy(context->arena, &gate));
    }
    if (first.message[0]) {
        *error = first;
        return -1;
    }
    EACH (entry, &gate.entries) {
        if (entry->result == GATE_UNJUDGED) {
            return FAIL(error, ERROR_USAGE, "cannot judge %s: %s", entry->name,
                        gate_why_unjudged(context->arena, entry));
        }
    }
    return 0;
}

static const Option options[] = {
    {"all", .help = "Check the benchmarks of benchbook.json, and those that you defined by hand"},
    {"max-slowdown", .kind = OPTION_VALUE, .value_name = "PERCENT",
     .help = "How much worse a case may get in the judged metric (default 5%), unless "
             "benchbook.json says"},
    {"accept", .kind = OPTION_LIST, .value_name = "PATTERN",
     .help = "Let this BENCHMARK or BENCHMARK/CASE get worse or print something else, as the "
             "commit trailer " ACCEPT_TRAILER ": PATTERN does"},
    {"fail-undecided", .help = "Also fail when a case is too close to its limit to call"},
    {"goals", .help = "Also fail when a goal is missed"},
    {"shards", .kind = OPTION_VALUE, .value_name = "N",
     .help = "Measure nothing, and give one verdict on the N shards of this commit that were "
             "pulled or imported"},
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
        "with 2 when something could not be judged, so that is never a pass.\n\n"
        "With --against it first measures the work tree beside that code, until each case is "
        "clearly within or beyond the limit or the budget ends, and takes the options of run. "
        "The base is built and run by its own benchbook.json. A benchmark that is new or that "
        "the change does not touch passes. An option that weakens the check is not remembered.\n\n"
        "Without, it judges the latest run against its control, else its experiment's \"before\", "
        "else the last run before it that was not discarded.\n\n"
        "With --shard, machines split the cases of benchbook.json among them. Once their results "
        "are merged, --shards judges them together, and exits with 2 if one is missing.",
    .options = {options, shard_options, criteria_options, drift_options, control_options,
                sampling_options, consent_options},
    .examples =
        (const Example[]){
            {"Did this branch make it slower?", "benchbook check --against main..."},
            {"In CI, with a comment for the pull request",
             "benchbook check --all --against main... --max-slowdown 10% -o comment.md"},
            {"Does the latest run meet its goals?", "benchbook check --goals"},
            {0},
        },
    .most_operands = 1,
    .operand_completion = COMPLETE_BENCHMARK,
    .takes_command = true,
    .run = run_check,
};
