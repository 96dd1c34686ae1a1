/* Command lines as a POSIX shell reads and writes them. Nothing is expanded. */
#ifndef BASE_WORDS_H
#define BASE_WORDS_H

#include "base/error.h"
#include "base/list.h"

typedef enum {
    QUOTING_NONE,
    QUOTING_SINGLE,
    QUOTING_DOUBLE,
} Quoting;

/* Splits at blanks, honouring quotes and backslashes. An unquoted operator, wildcard or
 * substitution would need a shell, so it is refused (ERROR_USAGE). */
int words_split(Arena *arena, const char *line, StringList *words, Error *error);
/* The words of any shell text, with operators read as blanks: for finding the paths it names. */
StringList words_mentioned(Arena *arena, const char *line);
/* The program that shell text runs, past variables, `exec` and `cd FOLDER`; or NULL. */
const char *words_program(Arena *arena, const char *line);
/* One word for a shell; plain words stay bare. */
const char *words_quote(Arena *arena, const char *word);
/* Text that a shell reads as exactly `value` at a place with this quoting. */
const char *words_quote_within(Arena *arena, const char *value, Quoting quoting);
/* The quoting in force after the first `length` bytes of shell text. */
Quoting words_quoting_at(const char *line, size_t length);
/* A line that splits back into `words`. */
const char *words_join(Arena *arena, const StringList *words);

#endif
