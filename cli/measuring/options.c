#include "cli/measuring/options.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "cli/measuring.h"
#include "measure/inputs.h"
#include "measure/plan.h"

#include <string.h>

const Option sampling_options[] = {
    {"runs", 'n', OPTION_VALUE, "N", COMPLETE_NOTHING, "Take exactly N samples of each case"},
    {"warmup", 'w', OPTION_VALUE, "N", COMPLETE_NOTHING,
     "Untimed executions before the samples (default 1); the first has its output checked"},
    {"budget", 0, OPTION_VALUE, "DURATION", COMPLETE_NOTHING,
     "How long to measure: each case (default 3s, and at least 10 samples), or all the rounds of a "
     "comparison (default 30s)"},
    {"input", 0, OPTION_LIST, "[NAME=]PATH", COMPLETE_FILE,
     "A file or folder that fills {input}; each is a case"},
    {"inputs", 0, OPTION_VALUE, "SET", COMPLETE_INPUT_SET, "The inputs of a named set"},
    {"param", 0, OPTION_LIST, "NAME=VALUES", COMPLETE_NOTHING,
     "Values that fill {NAME}: A,B,C or FIRST..LAST[:STEP]; each is a case"},
    {"build", 0, OPTION_VALUE, "CMD", COMPLETE_NOTHING,
     "Shell command that builds the code, once for each state of it"},
    {"setup", 0, OPTION_VALUE, "CMD", COMPLETE_NOTHING,
     "Shell command before a case; where cases or sides take turns, before each turn"},
    {"prepare", 0, OPTION_VALUE, "CMD", COMPLETE_NOTHING, "Shell command before each execution"},
    {"cleanup", 0, OPTION_VALUE, "CMD", COMPLETE_NOTHING,
     "Shell command after a case or turn, even an interrupted one"},
    {"verify", 0, OPTION_VALUE, "CMD", COMPLETE_NOTHING,
     "Shell command that checks the result, once for each case and side"},
    {"shell", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING, "Run the command through sh -c"},
    {"no-shell", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING, "Forget --shell"},
    {"env", 0, OPTION_LIST, "K=V", COMPLETE_NOTHING,
     "Set a variable for the command, its build and its hooks"},
    {"stdin", 0, OPTION_VALUE, "PATH", COMPLETE_FILE,
     "The command's standard input (default: empty)"},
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
    {"no-output-check", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING,
     "Do not compare the output before and after"},
    {"output-check", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING, "Forget --no-output-check"},
    {"label", 0, OPTION_VALUE, "TEXT", COMPLETE_NOTHING, "A name for the run, usable as a REF"},
    {"seed", 0, OPTION_VALUE, "N", COMPLETE_NOTHING, "Fix the order of the rounds"},
    {0},
};

const Option control_options[] = {
    {"against", 0, OPTION_VALUE, "REF", COMPLETE_REF,
     "Rebuild that code and measure it in the same rounds"},
    {"at", 0, OPTION_VALUE, "REF", COMPLETE_REF, "Measure that code instead of the work tree"},
    {"no-control", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING,
     "Do not measure an experiment's old code again"},
    {0},
};

static int read_flag(Context *context, Setting setting, Definition *definition, Error *error) {
    const char *name = settings[setting].name;
    const char *opposite = setting_opposite(context->arena, setting);
    bool on = option_given(context, name);
    if (on && option_given(context, opposite)) {
        error_set(error, ERROR_USAGE, "--%s and --%s contradict each other", name, opposite);
        return FAIL_HINT(error, "give one of them");
    }
    if (on || option_given(context, opposite)) {
        definition_set(context->arena, definition, setting, on ? "true" : NULL);
    }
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

/* Says from `to` what --input or --stdin said from `from`. */
static void move_paths(Arena *arena, Setting setting, StringList *texts, const char *from,
                       const char *to) {
    if ((setting != SETTING_INPUT && setting != SETTING_STDIN) || text_equal(from, to)) {
        return;
    }
    StringList moved = {0};
    EACH (text, texts) {
        const char *path = *text;
        const char *name = setting == SETTING_INPUT ? input_split(arena, *text, from, &path) : NULL;
        if (*path && *path != '/' && *path != '{') {
            path = path_relative(arena, to, path_join(arena, from, path));
        }
        LIST_ADD(arena, &moved, name ? text_printf(arena, "%s=%s", name, path) : path);
    }
    *texts = moved;
}

static void move_here(Context *context, Definition *definition) {
    Arena *arena = context->arena;
    const char *old = plan_folder(arena, definition, context->root);
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        move_paths(arena, setting, &definition->values[setting], old, context->folder);
    }
    const char *below =
        text_equal(context->root, "/") ? NULL : path_inside(context->root, context->folder);
    definition_set(arena, definition, SETTING_FOLDER,
                   !below                   ? context->folder
                   : text_equal(below, ".") ? NULL
                                            : below);
}

/* Operators typed as words of their own stay operators, and a word with a blank stays one word. */
static const char *shell_line(Arena *arena, const StringList *words) {
    StringList parts = {0};
    EACH (word, words) {
        bool one_word = words->count > 1 && (!**word || strpbrk(*word, " \t\n"));
        LIST_ADD(arena, &parts, one_word ? words_quote(arena, *word) : *word);
    }
    return strings_join(arena, &parts, " ");
}

static int set_command(Context *context, const StringList *words, Definition *definition,
                       Error *error) {
    Arena *arena = context->arena;
    StringList *command = &definition->values[SETTING_COMMAND];
    const char *first = words->items[0];
    if (definition_get(definition, SETTING_SHELL)) {
        definition_set(arena, definition, SETTING_COMMAND, shell_line(arena, words));
    } else if (words->count > 1 ||
               (strchr(first, '/') && file_exists(path_join(arena, context->folder, first)))) {
        *command = *words;
    } else {
        TRY(words_split(arena, first, command, error));
    }
    return 0;
}

int options_amend(Context *context, const StringList *command, Definition *definition,
                  Error *error) {
    Arena *arena = context->arena;
    const char *shell_before = definition_get(definition, SETTING_SHELL);
    const char *line_before = definition_command_line(arena, definition);
    if (command->count > 0) {
        move_here(context, definition);
    }
    const char *folder = plan_folder(arena, definition, context->root);
    /* Inputs are one list, however they are given. */
    if (option_given(context, "input") || option_given(context, "inputs")) {
        definition->values[SETTING_INPUT] = definition->values[SETTING_INPUTS] = (StringList){0};
    }
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (settings[setting].shape == SHAPE_FLAG) {
            TRY(read_flag(context, setting, definition, error));
        } else if (option_exists(context, settings[setting].name) &&
                   option_given(context, settings[setting].name)) {
            definition->values[setting] = given_values(context, setting);
            move_paths(arena, setting, &definition->values[setting], context->folder, folder);
        }
    }
    if (command->count > 0) {
        return set_command(context, command, definition, error);
    }
    if (text_equal(shell_before, definition_get(definition, SETTING_SHELL))) {
        return 0;
    }
    return set_command(context, &(StringList){.items = &line_before, .count = 1}, definition,
                       error);
}
