/* --help, and the wording that it shares with the man page and the command reference. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/registry.h"

#include <stdio.h>

/* Ended by a zeroed entry. */
typedef struct {
    const char *term;
    const char *meaning;
} Term;

extern const char help_tagline[];
extern const char help_introduction[];
extern const char help_syntax[];
extern const Example help_first_steps[];
extern const Term help_words[];
extern const Term help_environment[];
extern const Term help_exit_statuses[];

/* Terms such as "-n, --runs N". */
Term *help_option_terms(Arena *arena, OptionList options);
/* "benchbook show [REF]" */
const char *help_usage(Arena *arena, const Command *command);
/* With NULL, the overview. */
void help_write(const Command *command, FILE *out);

#endif
