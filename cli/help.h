/* --help, and the wording that it shares with the man page and the command reference. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command.h"

#include <stdio.h>

/* Ended by a zeroed entry. */
typedef struct {
    const char *term;
    const char *meaning;
} Term;

extern const char help_tagline[];
extern const char help_introduction[];
extern const Example help_first_steps[];
extern const Term help_words[];
extern const Term help_environment[];
extern const Term help_exit_statuses[];

/* "-n, --runs N" */
const char *help_option_form(Arena *arena, const Option *option);
/* "benchbook show [REF]" */
const char *help_usage(Arena *arena, const Command *command);
/* With NULL, the overview. */
void help_write(const Command *command, FILE *out);

#endif
