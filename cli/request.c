#include "cli/request.h"

#include "base/quantity.h"
#include "notebook/refs.h"

enum {
    MOST_SAMPLES = 10000000
};

static const int64_t highest_seed = ((int64_t)1 << 53) - 1;

const Option sampling_options[] = {
    {"runs", 'n', OPTION_VALUE, "N", COMPLETE_NOTHING, "Take exactly N samples of each case"},
    {"warmup", 'w', OPTION_VALUE, "N", COMPLETE_NOTHING,
     "Untimed executions before the samples (default 1); the first has its output checked"},
    {"budget", 0, OPTION_VALUE, "DURATION", COMPLETE_NOTHING,
     "How long to measure: each case (default 3s, and at least 10 samples), or all the rounds of a "
     "comparison (default 30s)"},
    {"precision", 0, OPTION_VALUE, "PERCENT", COMPLETE_NOTHING,
     "Do not stop before every interval is within this of its estimate, or the budget ends"},
    {"time-slice", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING,
     "The sides of a round take turns every few milliseconds, so that they meet the same noise"},
    {"no-time-slice", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING, "Forget --time-slice"},
    {"layouts", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING,
     "Link native code again and again with padding, and compare over its placements in memory"},
    {"no-layouts", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING, "Forget --layouts"},
    {"input", 0, OPTION_LIST, "[NAME=]PATH", COMPLETE_FILE,
     "A file or folder that fills {input}; each is a case"},
    {"inputs", 0, OPTION_VALUE, "SET", COMPLETE_INPUT_SET, "The inputs of a named set"},
    {"param", 0, OPTION_LIST, "NAME=VALUES", COMPLETE_NOTHING,
     "Values that fill {NAME}: A,B,C or FIRST..LAST[:STEP]; each is a case"},
    {"build", 0, OPTION_VALUE, "CMD", COMPLETE_NOTHING,
     "Shell command that builds the code, once for each state of it"},
    {"harness", 0, OPTION_VALUE, "NAME", COMPLETE_NOTHING,
     "The command times itself, and its benchmarks are the cases: auto, google, go, pytest, "
     "criterion, cargo, jmh, catch2, benchbook or none"},
    {"case", 0, OPTION_LIST, "PATTERN", COMPLETE_NOTHING, "Only the cases that match this glob"},
    {"setup", 0, OPTION_VALUE, "CMD", COMPLETE_NOTHING,
     "Shell command before a case; where cases or sides take turns, before each turn"},
    {"prepare", 0, OPTION_VALUE, "CMD", COMPLETE_NOTHING, "Shell command before each execution"},
    {"cleanup", 0, OPTION_VALUE, "CMD", COMPLETE_NOTHING,
     "Shell command after a case or turn, even an interrupted one"},
    {"verify", 0, OPTION_VALUE, "CMD", COMPLETE_NOTHING,
     "Shell command that checks the result, once for each case and side"},
    {"server", 0, OPTION_VALUE, "CMD", COMPLETE_NOTHING,
     "Shell command that starts a server for each side, on the loopback port {port}; the command "
     "is its load"},
    {"ready", 0, OPTION_VALUE, "CMD", COMPLETE_NOTHING,
     "Shell command that succeeds once the server is up (default: {port} takes a connection)"},
    {"shell", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING, "Run the command through sh -c"},
    {"no-shell", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING, "Forget --shell"},
    {"env", 0, OPTION_LIST, "K[=V]", COMPLETE_NOTHING,
     "Set a variable for the command, its build and its hooks; K alone takes your own value, and "
     "stores none"},
    {"stdin", 0, OPTION_VALUE, "PATH", COMPLETE_FILE,
     "The command's standard input (default: empty)"},
    {"stdout", 0, OPTION_VALUE, "pipe|null|PATH", COMPLETE_FILE,
     "Where the command's output goes (default: a pipe that is read and dropped)"},
    {"writes", 0, OPTION_LIST, "PATH", COMPLETE_FILE,
     "A file or folder that is the command's result, checked like its output"},
    {"carry", 0, OPTION_LIST, "PATH", COMPLETE_FILE,
     "The benchmark's own driver or data: old code gets today's copy of it"},
    {"show-output", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING,
     "Show what the command and the hooks print, on standard error"},
    {"no-show-output", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING, "Forget --show-output"},
    {"timeout", 0, OPTION_VALUE, "DURATION", COMPLETE_NOTHING,
     "End an execution that takes longer, and fail the run"},
    {"ignore-failure", 0, OPTION_OPTIONAL_VALUE, "CODES", COMPLETE_NOTHING,
     "Count these exit statuses (default: all) as success, but never 126, 127 or a signal"},
    {"cpu", 0, OPTION_VALUE, "LIST", COMPLETE_NOTHING, "Pin the command to CPUs, as in 0,2-3"},
    {"nice", 0, OPTION_VALUE, "N", COMPLETE_NOTHING, "The command's nice value, from -20 to 19"},
    {"work", 0, OPTION_VALUE, "AMOUNT", COMPLETE_NOTHING,
     "Work in one execution, for throughput (default: the input's bytes)"},
    {"unit", 0, OPTION_VALUE, "NAME", COMPLETE_NOTHING, "What --work counts (default: items)"},
    {"metric", 0, OPTION_LIST, "NAME[:higher]=REGEX", COMPLETE_NOTHING,
     "A figure in the output: the first group of an extended expression. Lower is better unless "
     ":higher"},
    {"no-output-check", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING,
     "Do not compare the output before and after"},
    {"output-check", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING, "Forget --no-output-check"},
    {"label", 0, OPTION_VALUE, "TEXT", COMPLETE_NOTHING, "A name for the run, usable as a REF"},
    {"seed", 0, OPTION_VALUE, "N", COMPLETE_NOTHING, "Fix the order of the rounds"},
    {0},
};

#define THRESHOLD_OPTION                                                                           \
    {                                                                                              \
        "threshold", 0, OPTION_VALUE, "PERCENT", COMPLETE_NOTHING,                                 \
            "The smallest change that matters, and so the width of `same` (default 2%, or half "   \
            "of a smaller predicted gain)"                                                         \
    }

const Option criteria_options[] = {
    {"judge", 0, OPTION_VALUE, "METRIC", COMPLETE_NOTHING,
     "What the verdict is about: wall (the default), cpu, rss, instructions, size, size:PATH, "
     "region:NAME, or a --metric"},
    {"limit", 0, OPTION_LIST, "METRIC=PERCENT", COMPLETE_NOTHING,
     "Another metric, which may get worse by no more than this in any case"},
    THRESHOLD_OPTION,
    {0},
};

const OptionGroup measuring_groups[] = {
    {"Common options:",
     WORDS("runs", "warmup", "build", "input", "param", "prepare", "shell", "against")},
    {"Cases:", WORDS("all", "inputs", "harness", "case", "work", "unit")},
    {"How long, and how precisely:",
     WORDS("budget", "precision", "time-slice", "no-time-slice", "layouts", "no-layouts", "seed")},
    {"What is judged:", WORDS("judge", "limit", "threshold", "metric", "writes", "verify",
                              "no-output-check", "output-check")},
    {"Sides:", WORDS("at", "matrix", "carry", "no-control", "rebuild")},
    {"Around the command:",
     WORDS("setup", "cleanup", "server", "ready", "env", "stdin", "stdout", "show-output",
           "no-show-output", "no-shell", "timeout", "ignore-failure", "cpu", "nice")},
    {0},
};

const Option threshold_options[] = {THRESHOLD_OPTION, {0}};

const Option control_options[] = {
    {"against", 0, OPTION_VALUE, "REF", COMPLETE_REF,
     "Rebuild that code and measure it in the same rounds"},
    {"at", 0, OPTION_VALUE, "REF", COMPLETE_REF, "Measure that code instead of the work tree"},
    {"no-control", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING,
     "Do not measure an experiment's old code again"},
    {"rebuild", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING,
     "Copy and build every side afresh, using nothing that was kept"},
    {0},
};

const Option shard_options[] = {
    {"shard", 0, OPTION_VALUE, "K/N", COMPLETE_NOTHING,
     "Do only the K-th of N parts of the work, which need no contact with each other"},
    {0},
};

static int read_flag(Context *context, Setting setting, Amendment *amendment, Error *error) {
    const char *name = settings[setting].name;
    const char *opposite = setting_opposite(context->arena, setting);
    bool on = option_given(context, name);
    if (on && option_given(context, opposite)) {
        error_set(error, ERROR_USAGE, "--%s and --%s contradict each other", name, opposite);
        return FAIL_HINT(error, "give one of them");
    }
    amendment->given[setting] = on || option_given(context, opposite);
    definition_set(context->arena, &amendment->settings, setting, on ? "true" : NULL);
    return 0;
}

static StringList given_values(Context *context, Setting setting) {
    const char *name = settings[setting].name;
    StringList typed = {0};
    if (settings[setting].shape == SHAPE_LIST) {
        typed = option_values(context, name);
    } else {
        const char *value = option_value(context, name);
        LIST_ADD(context->arena, &typed, value ? value : "all");
    }
    StringList values = {0};
    EACH (value, &typed) {
        if (**value) {
            LIST_ADD(context->arena, &values, *value);
        }
    }
    return values;
}

int request_read_sampling(Context *context, Sampling *sampling, Error *error) {
    const char *text = NULL;
    int64_t count = 0;
    int64_t seed = 0;
    *sampling = (Sampling){.has_seed = option_given(context, "seed"),
                           .label = option_value(context, "label")};
    if ((text = option_value(context, "runs"))) {
        TRY(quantity_parse_integer("-n", text, 1, MOST_SAMPLES, &count, error));
    }
    if ((text = option_value(context, "budget"))) {
        TRY(quantity_parse_duration("--budget", text, &sampling->budget_ns, error));
    }
    if ((text = option_value(context, "precision"))) {
        TRY(quantity_parse_margin("--precision", text, &sampling->precision, error));
    }
    if (count > 0 && sampling->precision > 0) {
        error_set(error, ERROR_USAGE, "-n and --precision both say when to stop");
        return FAIL_HINT(error, "give one of them; --budget limits the time");
    }
    if ((text = option_value(context, "seed"))) {
        TRY(quantity_parse_integer("--seed", text, 0, highest_seed, &seed, error));
    }
    if (option_exists(context, "shard") && (text = option_value(context, "shard"))) {
        TRY(shard_parse(text, &sampling->shard, error));
    }
    sampling->count = (size_t)count;
    sampling->seed = (uint64_t)seed;
    return sampling->label ? ref_check_label(sampling->label, error) : 0;
}

int request_read(Context *context, Request *request, Error *error) {
    *request = (Request){.amendment.command = context->arguments->command_words};
    TRY(request_read_sampling(context, &request->sampling, error));
    request->sampling.cases = option_values(context, "case");
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        const char *name = settings[setting].name;
        if (settings[setting].shape == SHAPE_FLAG) {
            TRY(read_flag(context, setting, &request->amendment, error));
        } else if (option_exists(context, name) && option_given(context, name)) {
            request->amendment.given[setting] = true;
            request->amendment.settings.values[setting] = given_values(context, setting);
        }
    }
    if (option_exists(context, "against")) {
        request->benchmark = context->operands.count > 0 ? context->operands.items[0] : NULL;
        request->at = option_value(context, "at");
        request->against = option_value(context, "against");
        request->no_control = option_given(context, "no-control");
        request->rebuild = option_given(context, "rebuild");
    }
    return 0;
}

const char *request_first_given(const Context *context, const Option *const *tables) {
    for (; *tables; tables++) {
        for (const Option *option = *tables; option->name; option++) {
            if (option_given(context, option->name) && !text_equal(option->name, "against")) {
                return option->name;
            }
        }
    }
    return NULL;
}
