/* A command is one descriptor. The parser, --help, the man page, the command reference and the
 * completions all read it. cli/commands/NAME.c defines `const Command NAME_command`, and the build
 * lists it. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "base/text.h"

typedef enum {
    OPTION_FLAG,
    OPTION_VALUE,          /* the last one given counts */
    OPTION_LIST,           /* may be repeated */
    OPTION_OPTIONAL_VALUE, /* --name or --name=VALUE */
} OptionKind;

typedef enum {
    COMPLETE_NOTHING,
    COMPLETE_FILE,
    COMPLETE_BENCHMARK,
    COMPLETE_REF,
    COMPLETE_REF_OR_FILE,
    COMPLETE_INPUT_SET,
    COMPLETE_COMMAND,
    COMPLETE_CHOICE, /* value_name, or for operands usage, lists them: "text|json" */
} Completion;

/* A table of options ends with a zeroed entry. */
typedef struct {
    const char *name; /* without the dashes */
    char letter;
    OptionKind kind;
    const char *value_name;
    Completion completion;
    const char *help;
} Option;

/* Likewise ended by a zeroed entry. */
typedef struct {
    const char *purpose;
    const char *line;
} Example;

/* Likewise. The help shows the first group before all else, and options of no group last. */
typedef struct {
    const char *heading;
    const char *const *names;
} OptionGroup;

typedef struct Context Context;

enum {
    ANY_NUMBER = -1,
    MOST_OPTION_TABLES = 7,
};

typedef struct {
    const char *name;
    int rank;          /* its place in the help */
    const char *usage; /* what follows the name */
    const char *summary;
    const char *description; /* paragraphs, with a blank line between */
    /* Its own. Every command also takes --notebook, -b, --format, --json, -o and the like. */
    const Option *options[MOST_OPTION_TABLES];
    const OptionGroup *groups; /* or NULL */
    const Example *examples;
    int fewest_operands;
    int most_operands;
    Completion operand_completion;
    bool takes_command;       /* the words after "--" are a command, not operands */
    bool opens_notebook_late; /* or never; for any other command it is open from the start */
    bool is_for_own_eyes;     /* it masks and withholds only as HTML or Markdown */
    bool hidden;              /* from help and completions */
    /* Fills context->page, which is printed on success. */
    int (*run)(Context *context, Error *error);
} Command;

#endif
