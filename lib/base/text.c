#include "base/text.h"

#include "base/buffer.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *text_copy(Arena *arena, const char *text) {
    return text ? text_copy_part(arena, text, strlen(text)) : NULL;
}

char *text_copy_part(Arena *arena, const char *text, size_t length) {
    char *copy = NEW_ARRAY(arena, char, length + 1);
    return length > 0 ? memcpy(copy, text, length) : copy;
}

char *text_vprintf(Arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    size_t size = length > 0 ? (size_t)length + 1 : 1;
    char *text = NEW_ARRAY(arena, char, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *text_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

bool text_equal(const char *left, const char *right) {
    return left && right ? strcmp(left, right) == 0 : left == right;
}

bool text_is_empty(const char *text) {
    return !text || text[0] == '\0';
}

bool text_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

bool text_matches(const char *pattern, const char *name) {
    return text_equal(pattern, name) || fnmatch(pattern, name, 0) == 0;
}

const char *text_after(const char *text, const char *prefix) {
    return text_starts_with(text, prefix) ? text + strlen(prefix) : NULL;
}

bool text_is_one_of(const char *text, const char *const *choices) {
    for (; *choices; choices++) {
        if (text_equal(text, *choices)) {
            return true;
        }
    }
    return false;
}

char *text_trim(Arena *arena, const char *text) {
    while (isspace((unsigned char)*text)) {
        text++;
    }
    char *copy = text_copy(arena, text);
    text_trim_end(copy);
    return copy;
}

void text_trim_end(char *text) {
    for (size_t end = strlen(text); end > 0 && isspace((unsigned char)text[end - 1]); end--) {
        text[end - 1] = '\0';
    }
}

StringList text_split(Arena *arena, const char *text, char separator) {
    StringList pieces = {0};
    for (const char *end = NULL; (end = strchr(text, separator)); text = end + 1) {
        LIST_ADD(arena, &pieces, text_copy_part(arena, text, (size_t)(end - text)));
    }
    LIST_ADD(arena, &pieces, text_copy(arena, text));
    return pieces;
}

const char *text_plural(size_t count) {
    return count == 1 ? "" : "s";
}

void strings_add_words(Arena *arena, StringList *list, const char *const *words) {
    for (; *words; words++) {
        LIST_ADD(arena, list, *words);
    }
}

char *strings_join(Arena *arena, const StringList *list, const char *separator) {
    SCOPED_BUFFER(joined);
    for (size_t i = 0; i < list->count; i++) {
        buffer_add_text(&joined, i > 0 ? separator : "");
        buffer_add_text(&joined, list->items[i]);
    }
    return buffer_copy(arena, &joined);
}

char *strings_summarise(Arena *arena, const StringList *list, size_t most) {
    if (list->count <= most) {
        return strings_join(arena, list, ", ");
    }
    StringList named = {.items = list->items, .count = most};
    return text_printf(arena, "%s and %zu more", strings_join(arena, &named, ", "),
                       list->count - most);
}

bool strings_contain(const StringList *list, const char *text) {
    EACH (item, list) {
        if (text_equal(*item, text)) {
            return true;
        }
    }
    return false;
}

bool strings_equal(const StringList *left, const StringList *right) {
    bool equal = left->count == right->count;
    for (size_t i = 0; equal && i < left->count; i++) {
        equal = text_equal(left->items[i], right->items[i]);
    }
    return equal;
}

static int compare_strings(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void strings_sort(StringList *list) {
    if (list->count > 1) {
        qsort(list->items, list->count, sizeof *list->items, compare_strings);
    }
}

enum {
    LONGEST_COMPARED = 64
};

static size_t smaller(size_t left, size_t right) {
    return left < right ? left : right;
}

/* Edits between two words, where swapping neighbours counts as one. */
static size_t edit_distance(const char *left, const char *right) {
    size_t rows = strnlen(left, LONGEST_COMPARED);
    size_t columns = strnlen(right, LONGEST_COMPARED);
    size_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool differs =
                tolower((unsigned char)left[i - 1]) != tolower((unsigned char)right[j - 1]);
            cost[i][j] =
                smaller(cost[i - 1][j - 1] + differs, smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1]) {
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[rows][columns];
}

const char *strings_nearest(const StringList *candidates, const char *typed) {
    size_t length = strlen(typed);
    size_t best_distance = (length <= 4 ? 1 : 2) + 1;
    const char *best = NULL;
    EACH (candidate, candidates) {
        bool abbreviates = length >= 3 && text_starts_with(*candidate, typed);
        size_t distance = abbreviates ? 1 : edit_distance(typed, *candidate);
        if (distance < best_distance) {
            best_distance = distance;
            best = *candidate;
        }
    }
    return best;
}
