#include "cli/arguments.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const StringList *words;
    size_t next;
    Arguments *arguments;
} Parser;

const Option *arguments_option(const Arguments *arguments, const char *name) {
    EACH (option, &arguments->known) {
        if (text_equal((*option)->name, name)) {
            return *option;
        }
    }
    return NULL;
}

static const Option *option_lettered(const Arguments *arguments, char letter) {
    EACH (option, &arguments->known) {
        if ((*option)->letter == letter) {
            return *option;
        }
    }
    return NULL;
}

static int unknown_option(const Parser *parser, const char *typed, const char *word, Error *error) {
    const Command *command = parser->arguments->command;
    StringList names = {0};
    EACH (option, &parser->arguments->known) {
        LIST_ADD(parser->arena, &names, (*option)->name);
    }
    if (!command) {
        LIST_ADD(parser->arena, &names, "version");
    }
    const char *name = word + strspn(word, "-");
    name = text_copy_part(parser->arena, name, strcspn(name, "="));
    const char *nearest = strlen(name) > 1 ? strings_nearest(&names, name) : NULL;
    error_set(error, ERROR_USAGE, "unknown option '%s'%s%s", typed, command ? " for " : "",
              command ? command->name : "");
    if (nearest) {
        return FAIL_HINT(error, "did you mean --%s?", nearest);
    }
    if (!command) {
        return FAIL_HINT(error, "name the command first; `benchbook --help` lists them");
    }
    return FAIL_HINT(error, "%s`benchbook %s --help` lists the options",
                     command->takes_command ? "the command to time goes after \"--\"; " : "",
                     command->name);
}

/* `value` is what was attached to the option, or NULL. */
static int take_option(Parser *parser, const Option *option, const char *value, Error *error) {
    if (option->kind == OPTION_FLAG && value) {
        error_set(error, ERROR_USAGE, "--%s takes no value", option->name);
        return FAIL_HINT(error, "write --%s alone", option->name);
    }
    if (!value && (option->kind == OPTION_VALUE || option->kind == OPTION_LIST)) {
        bool ended = parser->next == parser->words->count;
        value = ended ? "--" : parser->words->items[parser->next++];
        const char *name = text_after(value, "--");
        if (name && (!*name || arguments_option(parser->arguments, name))) {
            parser->arguments->awaiting = ended ? option : NULL;
            error_set(error, ERROR_USAGE, "--%s needs a value", option->name);
            return FAIL_HINT(error, "write --%s %s", option->name, option->value_name);
        }
    }
    LIST_ADD(parser->arena, &parser->arguments->given, (GivenOption){option, value});
    return 0;
}

static int take_long(Parser *parser, const char *word, Error *error) {
    size_t length = strcspn(word, "=");
    const char *typed = text_copy_part(parser->arena, word, length);
    const Option *option = arguments_option(parser->arguments, typed + 2);
    if (!option) {
        return unknown_option(parser, typed, word, error);
    }
    return take_option(parser, option, word[length] ? word + length + 1 : NULL, error);
}

static int take_short(Parser *parser, const char *word, Error *error) {
    /* "-output" would otherwise write a file called "utput". */
    if (arguments_option(parser->arguments, word + 1)) {
        return unknown_option(parser, word, word, error);
    }
    for (const char *letter = word + 1; *letter; letter++) {
        const Option *option = option_lettered(parser->arguments, *letter);
        if (!option) {
            return unknown_option(parser, word, word, error);
        }
        if (option->kind != OPTION_FLAG) {
            const char *value = letter[1] ? letter + 1 + (letter[1] == '=') : NULL;
            return take_option(parser, option, value, error);
        }
        TRY(take_option(parser, option, NULL, error));
    }
    return 0;
}

static bool is_operand(const Arguments *arguments, const char *word) {
    if (word[0] != '-' || word[1] == '\0' || strchr("0123456789.", word[1])) {
        return true;
    }
    if (word[1] == '-') {
        return word[strcspn(word, "= ")] == ' ';
    }
    return strchr(word, ' ') && (word[2] == ' ' || !option_lettered(arguments, word[1]));
}

static int take_operand(Parser *parser, const char *word, Error *error) {
    Arguments *arguments = parser->arguments;
    if (!arguments->command) {
        TRY(registry_find(word, &arguments->command, error));
        arguments->known = registry_options(parser->arena, arguments->command);
    } else if (arguments->options_ended && arguments->command->takes_command) {
        LIST_ADD(parser->arena, &arguments->command_words, word);
    } else {
        LIST_ADD(parser->arena, &arguments->operands, word);
    }
    return 0;
}

int arguments_parse(Arena *arena, const StringList *words, Arguments *arguments, Error *error) {
    *arguments = (Arguments){.known = registry_options(arena, NULL)};
    Parser parser = {.arena = arena, .words = words, .arguments = arguments};
    while (parser.next < words->count) {
        const char *word = words->items[parser.next++];
        if (arguments->options_ended || is_operand(arguments, word)) {
            TRY(take_operand(&parser, word, error));
        } else if (text_equal(word, "--")) {
            arguments->options_ended = true;
        } else if (!arguments->command &&
                   (text_equal(word, "--version") || text_equal(word, "-V"))) {
            arguments->version = true;
        } else if (word[1] == '-') {
            TRY(take_long(&parser, word, error));
        } else {
            TRY(take_short(&parser, word, error));
        }
    }
    return 0;
}

int arguments_check_operands(const Arguments *arguments, Error *error) {
    const Command *command = arguments->command;
    size_t count = arguments->operands.count;
    const char *advice = "";
    if (count < (size_t)command->fewest_operands) {
        error_set(error, ERROR_USAGE, "%s needs %s", command->name,
                  count == 0 ? "an argument" : "another argument");
    } else if (command->most_operands != ANY_NUMBER && count > (size_t)command->most_operands) {
        error_set(error, ERROR_USAGE, "unexpected argument '%s'",
                  arguments->operands.items[command->most_operands]);
        advice = command->takes_command           ? "put the command to time after \"--\"; "
                 : strstr(command->usage, "TEXT") ? "put text of several words in quotes; "
                                                  : "";
    } else {
        return 0;
    }
    return FAIL_HINT(error, "%susage: benchbook %s %s", advice, command->name, command->usage);
}

const GivenOption *arguments_last_use(const Arguments *arguments, const Option *option) {
    const GivenOption *last = NULL;
    EACH (given, &arguments->given) {
        last = given->option == option ? given : last;
    }
    return last;
}

const GivenOption *arguments_common(const Arguments *arguments, const char *name) {
    const Option *option = common_options;
    while (option->name && !text_equal(option->name, name)) {
        option++;
    }
    return arguments_last_use(arguments, option);
}

const char *arguments_common_value(const Arguments *arguments, const char *name) {
    const GivenOption *given = arguments_common(arguments, name);
    return given ? given->value : NULL;
}

OptionList arguments_overridden(Arena *arena, const Arguments *arguments) {
    OptionList overridden = {0};
    EACH (option, &arguments->known) {
        const GivenOption *last = arguments_last_use(arguments, *option);
        bool differs = false;
        EACH (given, &arguments->given) {
            differs |= given->option == *option && !text_equal(given->value, last->value);
        }
        if (differs && (*option)->kind != OPTION_LIST) {
            LIST_ADD(arena, &overridden, *option);
        }
    }
    return overridden;
}

const char *arguments_notebook(const Arguments *arguments) {
    const char *named = arguments_common_value(arguments, "notebook");
    return named ? named : getenv("BENCHBOOK_NOTEBOOK");
}
