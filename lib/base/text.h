/* NUL-terminated strings and lists of them. Nothing here depends on the locale. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/error.h"
#include "base/list.h"

#include <stdarg.h>
#include <stdbool.h>

/* NULL copies to NULL. */
char *text_copy(Arena *arena, const char *text);
char *text_copy_part(Arena *arena, const char *text, size_t length);
char *text_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *text_vprintf(Arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* NULL equals only NULL. */
bool text_equal(const char *left, const char *right);
bool text_is_empty(const char *text); /* NULL or "" */
bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);
/* Whether the glob matches all of `name`. A name such as test_sort[big] matches itself too. */
bool text_matches(const char *pattern, const char *name);
/* What follows `prefix`, or NULL when the text starts otherwise. */
const char *text_after(const char *text, const char *prefix);
/* Whether `text` is one of `choices`, which ends in NULL. */
bool text_is_one_of(const char *text, const char *const *choices);
char *text_trim(Arena *arena, const char *text);
/* In place. */
void text_trim_end(char *text);
/* Keeps empty pieces; "" gives one. */
StringList text_split(Arena *arena, const char *text, char separator);
/* "" for 1 and "s" otherwise. */
const char *text_plural(size_t count);

/* `words` ends in NULL. */
void strings_add_words(Arena *arena, StringList *list, const char *const *words);
char *strings_join(Arena *arena, const StringList *list, const char *separator);
/* "a, b, c and 4 more", naming at most `most`. */
char *strings_summarise(Arena *arena, const StringList *list, size_t most);
bool strings_contain(const StringList *list, const char *text);
bool strings_equal(const StringList *left, const StringList *right);
void strings_sort(StringList *list);
/* The candidate that `typed` is probably a slip for, or NULL. */
const char *strings_nearest(const StringList *candidates, const char *typed);

#endif
