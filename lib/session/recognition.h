/* Which harness a command uses, by its name, its words, its program or what it prints. */
#ifndef SESSION_RECOGNITION_H
#define SESSION_RECOGNITION_H

#include "model/definition.h"
#include "session/harnesses/recipe.h"

/* Refuses an unknown --harness. */
int harness_check(const Definition *definition, Error *error);
/* Each gives NULL when there is none. */
const Harness *harness_named(const char *name);
const Harness *harness_of_words(const StringList *words);
const Harness *harness_of_program(const char *path);
/* `regions` is what it wrote on the stopwatch's channel. */
const Harness *harness_of_output(const char *output, const char *regions);
bool harness_shows_in(const Harness *harness, const char *output);

#endif
