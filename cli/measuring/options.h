/* The options of `run`, turned into a definition. */
#ifndef CLI_MEASURING_OPTIONS_H
#define CLI_MEASURING_OPTIONS_H

#include "cli/context.h"
#include "model/definition.h"

/* Applies the options that were given, and `command` unless that is empty. */
int options_amend(Context *context, const StringList *command, Definition *definition,
                  Error *error);

#endif
