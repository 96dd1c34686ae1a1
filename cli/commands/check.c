#include "analysis/gate.h"
#include "base/quantity.h"
#include "cli/consent.h"
#include "cli/judging.h"
#include "cli/measuring.h"
#include "cli/project_file.h"
#include "cli/standing.h"
#include "db/benchmarks.h"
#include "db/goals.h"
#include "db/runs.h"

static int check_usage(const Context *context, Error *error) {
    bool named = context->operands.count > 0 || option_given(context, "benchmark");
    if (option_given(context, "all") && (named || context->command_words.count > 0)) {
        return FAIL(error, ERROR_USAGE, "--all goes with no name and no command");
    }
    if (option_given(context, "against")) {
        return 0;
    }
    const char *measuring = context->command_words.count > 0 ? "" : NULL;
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

/* One NULL name leaves the choice to measure_benchmark. */
static int choose_names(Context *context, StringList *names, Error *error) {
    bool measuring = option_given(context, "against");
    *names = context->operands;
    if (!option_given(context, "all")) {
        const char *name = names->count > 0 ? names->items[0] : option_value(context, "benchmark");
        TRY(measuring ? 0 : context_find_benchmark(context, &name, error));
        *names = (StringList){0};
        LIST_ADD(context->arena, names, name);
        return 0;
    }
    BenchmarkList benchmarks = {0};
    FileBenchmarkList saved;
    TRY(db_list_benchmarks(context->notebook, context->arena, &benchmarks, error));
    TRY(project_file_load(context, &saved, error));
    EACH (benchmark, &saved) {
        LIST_ADD(context->arena, names, benchmark->name);
    }
    EACH (benchmark, &benchmarks) {
        bool checkable = benchmark->definition || (!measuring && benchmark->used_at);
        if (checkable && !project_file_find(&saved, benchmark->name)) {
            LIST_ADD(context->arena, names, benchmark->name);
        }
    }
    strings_sort(names);
    if (names->count == 0) {
        error_set(error, ERROR_USAGE, "there is no benchmark to check");
        return FAIL_HINT(error, "time one with `benchbook run`, then `benchbook save` and commit "
                                "benchbook.json, so that every clone has it");
    }
    return 0;
}

static int load_latest(Context *context, RunFilter filter, Run **run, Error *error) {
    int64_t id = 0;
    filter.roles = OWN_ROLES;
    TRY(db_find_run(context->notebook, &filter, &id, error));
    return id != 0
               ? db_load_run(context->notebook, context->arena, id, RUN_WITH_SAMPLES, run, error)
               : 0;
}

/* Old code that was measured by itself (--at) is no candidate, and must not hide one. */
static int load_candidate(Context *context, const char *name, Run **run, Error *error) {
    TRY(load_latest(context, (RunFilter){.benchmark = name}, run, error));
    if (!*run || !(*run)->historic || (*run)->control_id != 0) {
        return 0;
    }
    *run = NULL;
    return load_latest(context, (RunFilter){.benchmark = name, .without_historic = true}, run,
                       error);
}

/* In a fresh clone, the run just made became the baseline, and says nothing of a speedup. */
static int judge_goals(Context *context, GateEntry *entry, Error *error) {
    int64_t baseline_id = 0;
    TRY(standing_judge_goals(context, entry->run, &entry->goals, error));
    TRY(db_find_baseline(context->notebook, entry->name, &baseline_id, error));
    bool lacks_baseline = option_given(context, "against") && baseline_id == entry->run->id;
    EACH (status, &entry->goals) {
        if (lacks_baseline && status->goal.kind == GOAL_SPEEDUP) {
            *status = goal_unjudged(&status->goal, "this notebook had no baseline to count from");
        }
    }
    return 0;
}

static int compare_with_earlier(Context *context, const Run *run, Comparison **comparison,
                                Error *error) {
    TRY(judge_run(context, context->arena, run, comparison, error));
    Run *before = NULL;
    RunFilter earlier = {.benchmark = run->benchmark,
                         .older_than = run->id,
                         .statuses = BIT(RUN_COMPLETE),
                         .without_discarded = true};
    TRY(*comparison ? 0 : load_latest(context, earlier, &before, error));
    return before ? judge_pair(context, context->arena, before, run, comparison, error) : 0;
}

static int gather(Context *context, double max_slowdown, GateEntry *entry, Error *error) {
    Arena *arena = context->arena;
    Run *run = NULL;
    int result =
        option_given(context, "against")
            ? measure_benchmark(context, &(MeasureOrder){entry->name, max_slowdown}, &run, error)
            : load_candidate(context, entry->name, &run, error);
    entry->run = run;
    entry->name = run ? run->benchmark : entry->name;
    TRY(result);
    if (!run || run->status != RUN_COMPLETE) {
        entry->problem = run ? text_printf(arena, "its latest run is not complete but %s",
                                           run_status_names[run->status])
                             : "the notebook has no run of it; --against REF measures one";
        return 0;
    }
    Comparison *comparison = NULL;
    TRY(compare_with_earlier(context, run, &comparison, error));
    entry->comparison = comparison;
    TRY(option_given(context, "goals") ? judge_goals(context, entry, error) : 0);
    if (!comparison && (entry->goals.count == 0 || option_given(context, "max-slowdown"))) {
        entry->problem = "there is no earlier run to compare with; --against REF measures one";
    }
    return 0;
}

/* Before anything is measured. */
static int require_a_goal(Context *context, const StringList *names, Error *error) {
    EACH (name, names) {
        GoalList goals = {0};
        TRY(*name ? project_goals(context, *name, &goals, error) : 0);
        if (!*name || goals.count > 0) {
            return 0;
        }
    }
    error_set(error, ERROR_USAGE, "--goals: no goal is set for %s",
              strings_summarise(context->arena, names, 8));
    return FAIL_HINT(error, "set one, as in: benchbook goal 200ms");
}

static const char *on_one_line(Arena *arena, const char *message) {
    StringList lines = text_split(arena, message, '\n');
    EACH (line, &lines) {
        *line = text_trim(arena, *line);
    }
    return strings_join(arena, &lines, " ");
}

/* One benchmark that cannot be measured does not keep the others from being judged. `first` is the
 * first such failure. */
static int fill_gate(Context *context, const StringList *names, Gate *gate, Error *first,
                     Error *error) {
    EACH (name, names) {
        GateEntry entry = {.name = *name};
        if (gather(context, gate->max_slowdown, &entry, error) < 0) {
            if (context->exit_status != 0 || (!entry.run && names->count == 1)) {
                return -1;
            }
            entry.problem = on_one_line(context->arena, error->message);
            if (!first->message[0]) {
                *first = *error;
                if (names->count > 1) {
                    error_add_context(first, "%s", entry.name);
                }
            }
        }
        if (!*name && !entry.problem && option_given(context, "goals")) {
            TRY(require_a_goal(context, &(StringList){&entry.name, 1}, error));
        }
        gate_add(context->arena, gate, entry);
        if (context->exit_status != 0) {
            break;
        }
    }
    return 0;
}

static int run_check(Context *context, Error *error) {
    Notebook *notebook = NULL;
    StringList names;
    Gate gate = {0};
    const char *limit = option_value(context, "max-slowdown");
    TRY(quantity_parse_percent("--max-slowdown", limit ? limit : "5%", &gate.max_slowdown, error));
    TRY(drift_check_option(context, error));
    TRY(check_usage(context, error));
    TRY(context_notebook(context, &notebook, error));
    TRY(choose_names(context, &names, error));
    TRY(option_given(context, "goals") ? require_a_goal(context, &names, error) : 0);
    Error first = {0};
    TRY(fill_gate(context, &names, &gate, &first, error));
    gate_page(context->page, &gate);
    context->print_page_on_failure = true;
    if (gate.result == GATE_FAILED && context->exit_status == 0) {
        context->exit_status = 1;
    }
    if (first.message[0]) {
        *error = first;
        return -1;
    }
    EACH (entry, &gate.entries) {
        if (entry->result == GATE_UNJUDGED) {
            return FAIL(error, ERROR_USAGE, "cannot judge %s: %s", entry->name,
                        strings_join(context->arena, &entry->reasons, "; "));
        }
    }
    return 0;
}

static const Option options[] = {
    {"all", .help = "Check every benchmark of the notebook and of benchbook.json"},
    {"max-slowdown", .kind = OPTION_VALUE, .value_name = "PERCENT",
     .help = "How much more time a case may take (default 5%)"},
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
        "output changed, or with --goals when a goal is missed. Exits with 2 when there is nothing "
        "to "
        "judge, so that is never a pass.\n\n"
        "With --against it first measures the work tree beside that code, until each case is "
        "clearly within or beyond the limit or the budget ends, and takes the options of run. "
        "Without, it judges the latest run against its control, else its experiment's \"before\", "
        "else the last run before it that was not discarded.",
    .options = {options, drift_options, control_options, sampling_options, consent_options},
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
