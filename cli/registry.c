#include "cli/registry.h"

#include <stdlib.h>

#define ENTRY(name) extern const Command name##_command;
#include "commands.inc"
#undef ENTRY

static const Command *const commands[] = {
#define ENTRY(name) &name##_command,
#include "commands.inc"
#undef ENTRY
    NULL,
};

const Option common_options[] = {
    {"benchmark", 'b', OPTION_VALUE, "NAME", COMPLETE_BENCHMARK,
     "The benchmark to work on (default: the one last used)"},
    {"format", 0, OPTION_VALUE, "text|markdown|json|csv|html", COMPLETE_CHOICE,
     "How to write the result (default: by the ending of -o, else text)"},
    {"json", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING, "Short for --format json"},
    {"json-errors", 0, OPTION_FLAG, NULL, COMPLETE_NOTHING,
     "Like --json, and an error is written as JSON too"},
    {"output", 'o', OPTION_VALUE, "FILE", COMPLETE_FILE, "Write the result to FILE"},
    {"notebook", 0, OPTION_VALUE, "FILE", COMPLETE_FILE,
     "Use this notebook, as BENCHBOOK_NOTEBOOK does"},
    {"help", 'h', OPTION_FLAG, NULL, COMPLETE_NOTHING, "Show the help, with examples"},
    {0},
};

static int by_rank(const void *left, const void *right) {
    return (*(const Command *const *)left)->rank - (*(const Command *const *)right)->rank;
}

CommandList registry_commands(Arena *arena) {
    CommandList list = {0};
    for (size_t i = 0; commands[i]; i++) {
        if (!commands[i]->hidden) {
            LIST_ADD(arena, &list, commands[i]);
        }
    }
    if (list.count > 0) {
        qsort(list.items, list.count, sizeof *list.items, by_rank);
    }
    return list;
}

int registry_find(const char *name, const Command **command, Error *error) {
    for (size_t i = 0; commands[i]; i++) {
        if (text_equal(commands[i]->name, name)) {
            *command = commands[i];
            return 0;
        }
    }
    SCOPED_ARENA(scratch);
    CommandList list = registry_commands(&scratch);
    StringList names = {0};
    EACH (known, &list) {
        LIST_ADD(&scratch, &names, (*known)->name);
    }
    error_set(error, ERROR_USAGE, "unknown command '%s'", name);
    const char *nearest = strings_nearest(&names, name);
    if (nearest) {
        return FAIL_HINT(error, "did you mean '%s'? `benchbook --help` lists them all", nearest);
    }
    return FAIL_HINT(error, "`benchbook --help` lists the commands; to time a program, type "
                            "`benchbook run -- PROGRAM`");
}

static void add_table(Arena *arena, OptionList *list, const Option *table) {
    for (const Option *option = table; option && option->name; option++) {
        LIST_ADD(arena, list, option);
    }
}

OptionList registry_own_options(Arena *arena, const Command *command) {
    OptionList list = {0};
    for (size_t i = 0; command && i < MOST_OPTION_TABLES; i++) {
        add_table(arena, &list, command->options[i]);
    }
    return list;
}

OptionList registry_options(Arena *arena, const Command *command) {
    OptionList list = registry_own_options(arena, command);
    add_table(arena, &list, common_options);
    return list;
}
