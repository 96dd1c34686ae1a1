/* The command line, read against a command's options.
 * - Options may stand anywhere before "--", and are never abbreviated.
 * - A value follows as the next word, after "=", or straight after a letter: -n5.
 * - A negative number, a lone "-" and a sentence such as "-O2 is faster" are operands. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/registry.h"

typedef struct {
    const Option *option;
    const char *value;
} GivenOption;

typedef struct {
    const Command *command; /* NULL when none was named */
    OptionList known;
    LIST(GivenOption) given;
    StringList operands;
    StringList command_words;
    bool version;
    bool options_ended;     /* "--" was met */
    const Option *awaiting; /* the last word is this option, which lacks its value */
} Arguments;

/* `words` are those after the program's name. On failure, `arguments` holds what came before. */
int arguments_parse(Arena *arena, const StringList *words, Arguments *arguments, Error *error);
int arguments_check_operands(const Arguments *arguments, Error *error);
/* NULL when the command has no such option, and when it was not given. */
const Option *arguments_option(const Arguments *arguments, const char *name);
const GivenOption *arguments_last_use(const Arguments *arguments, const Option *option);
/* The last use of one of common_options, or NULL. A command's own option hides a namesake. */
const GivenOption *arguments_common(const Arguments *arguments, const char *name);
const char *arguments_common_value(const Arguments *arguments, const char *name);
/* The options that take one value and were given several that differ. */
OptionList arguments_overridden(Arena *arena, const Arguments *arguments);
/* The notebook that --notebook or the environment names, or NULL. */
const char *arguments_notebook(const Arguments *arguments);

#endif
