/* What a definition takes from the environment of whoever runs it: each --env NAME that has no
 * value, and each {env:NAME}. Secrets travel in these forms, so neither is ever run as it stands.
 */
#ifndef MEASURE_VARIABLES_H
#define MEASURE_VARIABLES_H

#include "model/definition.h"

/* Refuses a definition that lacks a value. `supplied` gets "env:NAME=VALUE" for each {env:NAME}. */
int variables_supply(Arena *arena, const Definition *definition, StringList *supplied,
                     Error *error);

#endif
