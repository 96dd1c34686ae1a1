#include "measure/line_matcher.h"

#include <ctype.h>
#include <string.h>

enum {
    LONGEST_SHAPE = 500
};

struct KnownShape {
    regmatch_t group;
    uint32_t size; /* the length and 1, so that 0 is an empty place */
    char text[LONGEST_SHAPE];
};

/* Marks the digits that the set at `at` names, and returns its end. NULL if a range or a collating
 * element could divide the digits in some other way. */
static const char *scan_set(const char *at, bool *named) {
    at += at[1] == '^' ? 2 : 1;
    for (const char *first = at; *at && (*at != ']' || at == first); at++) {
        bool is_range = at[1] == '-' && at[2] && at[2] != ']';
        if (*at == '[' && at[1] == ':' && strstr(at + 2, ":]")) {
            at = strstr(at + 2, ":]") + 1;
        } else if (text_starts_with(at, "0-9")) {
            at += 2;
        } else if (*at == '[' ||
                   (is_range && !(isalpha((unsigned char)*at) && isalpha((unsigned char)at[2])))) {
            return NULL;
        } else {
            named[(unsigned char)*at] = true;
            at += is_range ? 2 : 0;
        }
    }
    return *at ? at : NULL;
}

/* False if the expression may tell apart digits that it does not name. */
static bool scan_expression(const char *at, bool *named) {
    for (; *at; at++) {
        if (*at == '[') {
            at = scan_set(at, named);
        } else if (*at == '{') {
            at = strchr(at, '}');
        } else if (*at == '\\') {
            at = at[1] && !isdigit((unsigned char)at[1]) ? at + 1 : NULL; /* a back reference */
        } else {
            named[(unsigned char)*at] = true;
        }
        if (!at) {
            return false;
        }
    }
    return true;
}

LineMatcher line_matcher_new(Arena *arena, const FigurePattern *pattern, size_t memory) {
    LineMatcher matcher = {pattern, .shape_count = memory / sizeof(KnownShape)};
    matcher.shapes = NEW_ARRAY(arena, KnownShape, matcher.shape_count);
    bool named[256] = {0};
    bool is_understood = scan_expression(pattern->expression, named);
    int unnamed = 0;
    for (int byte = 0; byte < 256; byte++) {
        bool is_any_digit = is_understood && isdigit(byte) && !named[byte];
        unnamed = is_any_digit && !unnamed ? byte : unnamed;
        matcher.alike[byte] = (char)(is_any_digit ? unnamed : byte);
    }
    return matcher;
}

static regmatch_t search(const FigurePattern *pattern, const char *line) {
    regmatch_t matches[2];
    return regexec(&pattern->compiled, line, 2, matches, 0) == 0 ? matches[1]
                                                                 : (regmatch_t){-1, -1};
}

/* By words, so there must be room for one more after the end. */
static size_t hash_shape(char *shape, size_t length) {
    uint64_t hash = 0;
    memset(shape + length, 0, sizeof hash);
    for (size_t i = 0; i < length; i += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, shape + i, sizeof word);
        hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    return (size_t)hash;
}

bool line_matcher_find(LineMatcher *matcher, const char *line, size_t length, regmatch_t *group) {
    if (length > LONGEST_SHAPE) {
        *group = search(matcher->pattern, line);
        return group->rm_so >= 0;
    }
    char shape[LONGEST_SHAPE + sizeof(uint64_t)];
    for (size_t i = 0; i < length; i++) {
        shape[i] = matcher->alike[(unsigned char)line[i]];
    }
    KnownShape *known = &matcher->shapes[hash_shape(shape, length) % matcher->shape_count];
    if (known->size != length + 1 || memcmp(known->text, shape, length) != 0) {
        known->group = search(matcher->pattern, line);
        known->size = (uint32_t)length + 1;
        memcpy(known->text, shape, length);
    }
    *group = known->group;
    return group->rm_so >= 0;
}
