/* Reading JSON, through cJSON and around its traps.
 * - The tree lives in the caller's arena, strings included, and is never freed by itself.
 * - Bare NaN and Infinity, which Python and Google Benchmark write, read as null.
 * - Text after the value and "\u0000" are errors. Keys are matched with their case.
 * - Each value knows its line. Every getter takes NULL, and a value of another type, as absent. */
#ifndef IMPORT_JSON_H
#define IMPORT_JSON_H

#include "import/source.h"

enum {
    JSON_MOST_DEPTH = 100,
    JSON_MOST_VALUES = 30 * 1000 * 1000,
};

typedef struct cJSON Json;

typedef enum {
    JSON_ABSENT,
    JSON_NULL,
    JSON_BOOLEAN,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT,
} JsonType;

/* The rest of the source, as one value. */
int json_read(Arena *arena, Source *source, const Json **root, Error *error);
/* UTF-8 `text` that starts at `line` of the file `name`, such as one line of JSON Lines. */
int json_parse(Arena *arena, const char *name, size_t line, const char *text, const Json **root,
               Error *error);
/* The same two for a tool's results, where a string is a label and is never run: "\u0000" reads
 * as the symbol for it, U+2400. */
int json_read_results(Arena *arena, Source *source, const Json **root, Error *error);
int json_parse_result(Arena *arena, const Source *source, const char *line, const Json **root,
                      Error *error);

JsonType json_type(const Json *value);
/* For messages: "a number", "an object", "null", "nothing". */
const char *json_type_name(JsonType type);
size_t json_line(const Json *value);
/* Its name within an object, else NULL. */
const char *json_key(const Json *value);

/* These three walk the members or items, so loop with JSON_EACH rather than over them. */
const Json *json_get(const Json *object, const char *key);
size_t json_count(const Json *container);
/* A member whose key an earlier member has, or NULL. json_get finds only the first. */
const Json *json_repeated_member(const Json *object);

const char *json_string(const Json *value); /* else NULL */
double json_number(const Json *value);      /* finite, else NaN */
bool json_is_true(const Json *value);
const char *json_get_string(const Json *object, const char *key);
double json_get_number(const Json *object, const char *key);
/* A copy of a string, or any other value as compact JSON. NULL when absent. */
const char *json_as_text(Arena *arena, const Json *value);

const Json *json_first(const Json *container);
const Json *json_next(const Json *value);

/* JSON_EACH (item, array_or_object) { ... } */
/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name being declared */
#define JSON_EACH(item, container)                                                                 \
    for (const Json *item = json_first(container); item; item = json_next(item))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Fails at the value's line in the file `name`. */
#define JSON_FAIL(name, value, error, ...) FAIL_AT((error), (name), json_line(value), __VA_ARGS__)

#endif
