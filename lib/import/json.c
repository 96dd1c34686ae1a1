/* A first pass over the lines applies the limits, notes where each value starts, and writes text
 * that cJSON reads rightly. The line of a value is then kept in its `valueint`, which has no other
 * use because it saturates. */
#include "import/json.h"

#include "base/format.h"
#include "base/map.h"
#include "base/text.h"

#include <cJSON.h>
#include <math.h>
#include <string.h>

typedef struct {
    const char *name;
    size_t first_line;
    size_t line;
    bool shows_nul;
    size_t depth;
    Buffer clean;
    Arena scratch;
    LIST(int) value_lines; /* in the order of the text */
} JsonScan;

static void scan_release(JsonScan *scan) {
    buffer_release(&scan->clean);
    arena_release(&scan->scratch);
}

static int note_value(JsonScan *scan, Error *error) {
    if (scan->value_lines.count == JSON_MOST_VALUES) {
        return FAIL_AT(error, scan->name, scan->line, "more than the limit of %s JSON values",
                       format_count(JSON_MOST_VALUES).text);
    }
    LIST_ADD(&scan->scratch, &scan->value_lines, (int)scan->line);
    return 0;
}

static int scan_string(JsonScan *scan, const char **at, Error *error) {
    const char *end = *at + 1;
    for (;;) {
        end += strcspn(end, "\"\\\n");
        if (*end == '"') {
            break;
        }
        if (*end != '\\' || end[1] == '\0' || end[1] == '\n') {
            return FAIL_AT(error, scan->name, scan->line, "a JSON string is not closed");
        }
        /* cJSON reads an escape with a bad digit as \u0000, and that cuts the string. */
        bool is_nul = text_starts_with(end, "\\u0000");
        if (is_nul && scan->shows_nul) {
            buffer_add(&scan->clean, *at, (size_t)(end - *at));
            buffer_add_text(&scan->clean, "\\u24");
            *at = end + strlen("\\u00");
        } else if (is_nul || (end[1] == 'u' && strspn(end + 2, "0123456789abcdefABCDEF") < 4)) {
            return FAIL_AT(error, scan->name, scan->line, "a JSON string cannot hold %.6s", end);
        }
        end += 2;
    }
    buffer_add(&scan->clean, *at, (size_t)(end + 1 - *at));
    *at = end + 1;
    return note_value(scan, error);
}

static bool is_not_finite(const char *word, size_t length) {
    static const char *const spellings[] = {"NaN", "nan", "Infinity", "inf"};
    size_t sign = *word == '-';
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (length - sign == strlen(spellings[i]) && text_starts_with(word + sign, spellings[i])) {
            return true;
        }
    }
    return false;
}

static int scan_word(JsonScan *scan, const char **at, Error *error) {
    size_t length = strcspn(*at, " \t\r\n\"{}[]:,");
    if (**at == '/' || **at == '#') {
        return FAIL_AT(error, scan->name, scan->line, "JSON does not allow comments");
    }
    if (is_not_finite(*at, length)) {
        buffer_add_text(&scan->clean, "null");
    } else {
        buffer_add(&scan->clean, *at, length);
    }
    *at += length;
    if (**at == ' ' || **at == '\t' || **at == '\r') {
        buffer_add_char(&scan->clean, ' '); /* so that "1 2" does not become 12 */
    }
    return note_value(scan, error);
}

static int scan_mark(JsonScan *scan, char mark, Error *error) {
    buffer_add_char(&scan->clean, mark);
    if (mark == '{' || mark == '[') {
        if (++scan->depth > JSON_MOST_DEPTH) {
            return FAIL_AT(error, scan->name, scan->line,
                           "JSON nested deeper than the limit of %d levels", JSON_MOST_DEPTH);
        }
        return note_value(scan, error);
    }
    if ((mark == '}' || mark == ']') && scan->depth > 0) {
        scan->depth--;
    } else if (mark == ':' && scan->value_lines.count > 0) {
        scan->value_lines.count--; /* that string was a key */
    } else if (mark == '\n') {
        scan->line++;
    }
    return 0;
}

static int scan_text(JsonScan *scan, const char *at, Error *error) {
    while (*(at += strspn(at, " \t\r"))) {
        if (*at == '"') {
            TRY(scan_string(scan, &at, error));
        } else if (strchr("{}[]:,\n", *at)) {
            TRY(scan_mark(scan, *at++, error));
        } else {
            TRY(scan_word(scan, &at, error));
        }
    }
    return 0;
}

static int fail_syntax(const JsonScan *scan, const char *stop, const char *problem, Error *error) {
    const char *text = buffer_text(&scan->clean);
    size_t line = scan->first_line;
    const char *last = NULL; /* the last mark before the fault */
    for (const char *at = text; at < stop; at++) {
        line += *at == '\n';
        last = *at == '\n' ? last : at;
    }
    if (!last && !stop[strspn(stop, "\n")]) {
        return FAIL_AT(error, scan->name, 0, "there is no JSON in it");
    }
    if (scan->depth > 0 && strlen(stop) <= 1) {
        return FAIL_AT(error, scan->name, line, "the JSON is cut short");
    }
    /* Where it wants a key, cJSON stops one byte late. */
    if (last && ((*last == ',' && *stop == ']') || (*last == '}' && problem == NULL))) {
        const char *before = last;
        while (*last == '}' && before > text && *--before == '\n') {
        }
        if (*before == ',') {
            return FAIL_AT(error, scan->name, line, "JSON does not allow a comma before '%c'",
                           *last == '}' ? '}' : ']');
        }
    }
    size_t shown = strcspn(stop, "\n");
    return FAIL_AT(error, scan->name, line, "%s near '%.*s'", problem ? problem : "invalid JSON",
                   (int)(shown < 30 ? shown : 30), stop);
}

static void mark_lines(cJSON *value, const JsonScan *scan, size_t *next) {
    for (; value && *next < scan->value_lines.count; value = value->next) {
        value->valueint = scan->value_lines.items[(*next)++];
        mark_lines(value->child, scan, next);
    }
}

/* cJSON's hooks take no context. An arena also saves malloc's 16 bytes on each node and string. */
static struct {
    Arena *arena;
    char *room; /* for short strings, which are most of them and need no alignment */
    size_t room_size;
} parsing;

static void *allocate(size_t size) {
    if (size >= sizeof(cJSON)) {
        return arena_alloc(parsing.arena, 1, size);
    }
    if (size > parsing.room_size) {
        parsing.room_size = 1024;
        parsing.room = arena_alloc(parsing.arena, 1, parsing.room_size);
    }
    parsing.room_size -= size;
    return parsing.room + parsing.room_size;
}

static void leave_to_arena(void *memory) {
    (void)memory;
}

static int build_tree(Arena *arena, const JsonScan *scan, const Json **root, Error *error) {
    const char *text = buffer_text(&scan->clean);
    const char *stop = text;
    parsing.arena = arena;
    parsing.room_size = 0;
    cJSON_InitHooks(&(cJSON_Hooks){allocate, leave_to_arena});
    cJSON *tree = cJSON_ParseWithLengthOpts(text, scan->clean.length + 1, &stop, false);
    cJSON_InitHooks(NULL);
    parsing.arena = NULL;
    if (!tree) {
        return fail_syntax(scan, stop, NULL, error);
    }
    stop += strspn(stop, " \n");
    if (*stop) {
        return fail_syntax(scan, stop, "more text after the end of the JSON", error);
    }
    size_t next = 0;
    mark_lines(tree, scan, &next);
    *root = tree;
    return 0;
}

static int read_rest(Arena *arena, Source *source, bool shows_nul, const Json **root,
                     Error *error) {
    size_t first = source_line_number(source) + 1;
    CLEANUP(scan_release) JsonScan scan = {source_name(source), first, first, shows_nul};
    for (;;) {
        char *line = NULL;
        TRY(source_read_line(source, &line, error));
        if (!line) {
            return build_tree(arena, &scan, root, error);
        }
        if (source_line_number(source) > first) {
            TRY(scan_mark(&scan, '\n', error));
        }
        TRY(scan_text(&scan, line, error));
    }
}

int json_read(Arena *arena, Source *source, const Json **root, Error *error) {
    return read_rest(arena, source, false, root, error);
}

int json_read_results(Arena *arena, Source *source, const Json **root, Error *error) {
    return read_rest(arena, source, true, root, error);
}

int json_parse_result(Arena *arena, const Source *source, const char *line, const Json **root,
                      Error *error) {
    size_t number = source_line_number(source);
    CLEANUP(scan_release) JsonScan scan = {source_name(source), number, number, true};
    TRY(scan_text(&scan, line, error));
    return build_tree(arena, &scan, root, error);
}

int json_parse(Arena *arena, const char *name, size_t line, const char *text, const Json **root,
               Error *error) {
    CLEANUP(scan_release) JsonScan scan = {name, line, line};
    TRY(scan_text(&scan, text, error));
    return build_tree(arena, &scan, root, error);
}

JsonType json_type(const Json *value) {
    switch (value ? value->type & 0xFF : cJSON_Invalid) {
    case cJSON_NULL:
        return JSON_NULL;
    case cJSON_False:
    case cJSON_True:
        return JSON_BOOLEAN;
    case cJSON_Number:
        return JSON_NUMBER;
    case cJSON_String:
        return JSON_STRING;
    case cJSON_Array:
        return JSON_ARRAY;
    case cJSON_Object:
        return JSON_OBJECT;
    default:
        return JSON_ABSENT;
    }
}

const char *json_type_name(JsonType type) {
    static const char *const names[] = {"nothing",  "null",     "true or false", "a number",
                                        "a string", "an array", "an object"};
    return names[type];
}

size_t json_line(const Json *value) {
    return value ? (size_t)value->valueint : 0;
}

const char *json_key(const Json *value) {
    return value ? value->string : NULL;
}

const Json *json_first(const Json *container) {
    return container ? container->child : NULL;
}

const Json *json_next(const Json *value) {
    return value ? value->next : NULL;
}

const Json *json_get(const Json *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

size_t json_count(const Json *container) {
    return (size_t)cJSON_GetArraySize(container);
}

const Json *json_repeated_member(const Json *object) {
    SCOPED_ARENA(scratch);
    Map keys = {0};
    JSON_EACH (member, cJSON_IsObject(object) ? object : NULL) {
        if (map_find(&keys, member->string, NULL)) {
            return member;
        }
        map_put(&scratch, &keys, member->string, 0);
    }
    return NULL;
}

const char *json_string(const Json *value) {
    return json_type(value) == JSON_STRING ? value->valuestring : NULL;
}

double json_number(const Json *value) {
    bool usable = json_type(value) == JSON_NUMBER && isfinite(value->valuedouble);
    return usable ? value->valuedouble : NAN;
}

bool json_is_true(const Json *value) {
    return cJSON_IsTrue(value);
}

const char *json_get_string(const Json *object, const char *key) {
    return json_string(json_get(object, key));
}

double json_get_number(const Json *object, const char *key) {
    return json_number(json_get(object, key));
}

const char *json_as_text(Arena *arena, const Json *value) {
    if (!value || json_string(value)) {
        return text_copy(arena, json_string(value));
    }
    if (!isnan(json_number(value))) {
        return text_copy(arena, format_exact(json_number(value)).text);
    }
    char *printed = cJSON_PrintUnformatted(value);
    const char *text = text_copy(arena, printed);
    cJSON_free(printed);
    return text;
}
