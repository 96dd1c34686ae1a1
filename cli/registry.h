/* All commands, and the options that each one takes. */
#ifndef CLI_REGISTRY_H
#define CLI_REGISTRY_H

#include "cli/command.h"

typedef LIST(const Command *) CommandList;
typedef LIST(const Option *) OptionList;

extern const Option common_options[];

/* Those not hidden, by rank. */
CommandList registry_commands(Arena *arena);
/* An unknown name is an error that suggests the nearest. */
int registry_find(const char *name, const Command **command, Error *error);

OptionList registry_own_options(Arena *arena, const Command *command);
/* Its own, then the common ones. With NULL, only those. */
OptionList registry_options(Arena *arena, const Command *command);

#endif
