/* A line of a tool's text as the words between its blanks. An index may be out of range. */
#ifndef IMPORT_LINE_WORDS_H
#define IMPORT_LINE_WORDS_H

#include "base/text.h"
#include "import/timings/printed.h"

/* None for a line too long to be a result. */
StringList words_of(Arena *arena, const char *line);
/* "" when there is none. */
const char *word_at(const StringList *words, size_t at);
/* Whether the words from `at` on start with those of `phrase`, which has one space between each. */
bool words_start_with(const StringList *words, size_t at, const char *phrase);
/* The words before `at`, with one space between each. */
const char *words_before(Arena *arena, const StringList *words, size_t at);
/* NaN unless the whole word is a number. `decimal_mark` is as for printed_number. */
double word_number(const StringList *words, size_t at, char decimal_mark);
/* NaN unless it is a whole number, with a point as the decimal mark. */
double word_count(const StringList *words, size_t at);
/* Whether this word and the next are a number and a unit of time. */
bool word_pair_time(const StringList *words, size_t at, Printed *time);

#endif
