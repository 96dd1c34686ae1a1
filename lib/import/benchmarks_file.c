#include "import/benchmarks_file.h"

#include "base/format.h"
#include "base/quantity.h"
#include "base/words.h"
#include "import/json.h"

#include <math.h>

enum {
    MOST_BYTES = 4 << 20
};

/* A value, and the way to it for messages. */
typedef struct {
    Arena *arena;
    const char *file;
    const char *path;
    const Json *value;
} JsonPlace;

static JsonPlace place_member(JsonPlace parent, const char *key, const Json *value) {
    const char *path = *parent.path ? text_printf(parent.arena, "%s.%s", parent.path, key) : key;
    return (JsonPlace){parent.arena, parent.file, path, value};
}

static JsonPlace place_get(JsonPlace parent, const char *key) {
    return place_member(parent, key, json_get(parent.value, key));
}

static int fail_type(JsonPlace place, const char *wanted, Error *error) {
    return JSON_FAIL(place.file, place.value, error, "%s must be %s, not %s",
                     *place.path ? place.path : "the whole file", wanted,
                     json_type_name(json_type(place.value)));
}

/* Puts the place before another parser's message, and keeps its hint. */
static int fail_within(JsonPlace place, Error *error) {
    error->kind = ERROR_SYSTEM;
    return FAIL_CONTEXT(error, "%s: line %zu: %s", place.file, json_line(place.value), place.path);
}

/* `known` is NULL where any key will do. */
static int check_object(JsonPlace place, const StringList *known, Error *error) {
    if (json_type(place.value) != JSON_OBJECT) {
        return fail_type(place, "an object", error);
    }
    const Json *repeated = json_repeated_member(place.value);
    if (repeated) {
        return JSON_FAIL(place.file, repeated, error, "%s is given twice",
                         place_member(place, json_key(repeated), repeated).path);
    }
    JSON_EACH (member, known ? place.value : NULL) {
        const char *key = json_key(member);
        if (!strings_contain(known, key)) {
            error_set_at(error, place.file, json_line(member), "unknown key %s",
                         place_member(place, key, member).path);
            const char *nearest = strings_nearest(known, key);
            return nearest ? FAIL_HINT(error, "did you mean \"%s\"?", nearest)
                           : FAIL_HINT(error, "the keys here are %s",
                                       strings_join(place.arena, known, ", "));
        }
    }
    return 0;
}

static int require_key(JsonPlace parent, const char *key, Error *error) {
    JsonPlace place = place_get(parent, key);
    return place.value ? 0
                       : JSON_FAIL(parent.file, parent.value, error, "%s is missing", place.path);
}

static int read_text(JsonPlace place, const char **text, Error *error) {
    double number = json_number(place.value);
    *text = isnan(number) ? json_string(place.value)
                          : text_copy(place.arena, format_exact(number).text);
    return *text ? 0 : fail_type(place, "a string or a number", error);
}

static JsonPlace place_item(JsonPlace array, size_t index, const Json *item) {
    return (JsonPlace){array.arena, array.file,
                       text_printf(array.arena, "%s[%zu]", array.path, index), item};
}

/* An array, or one value by itself. */
static int read_texts(JsonPlace place, StringList *texts, Error *error) {
    const char *text = NULL;
    *texts = (StringList){0};
    if (json_type(place.value) != JSON_ARRAY) {
        TRY(read_text(place, &text, error));
        LIST_ADD(place.arena, texts, text);
        return 0;
    }
    JSON_EACH (item, place.value) {
        TRY(read_text(place_item(place, texts->count, item), &text, error));
        LIST_ADD(place.arena, texts, text);
    }
    return 0;
}

/* {"n": [1, 2]} is "n=1,2". */
static int read_pairs(JsonPlace place, Setting setting, StringList *pairs, Error *error) {
    TRY(check_object(place, NULL, error));
    JSON_EACH (member, place.value) {
        JsonPlace value = place_member(place, json_key(member), member);
        if (setting != SETTING_PARAM && json_type(member) == JSON_ARRAY) {
            return fail_type(value, "a string or a number", error);
        }
        StringList texts;
        TRY(read_texts(value, &texts, error));
        LIST_ADD(place.arena, pairs,
                 text_printf(place.arena, "%s=%s", json_key(member),
                             strings_join(place.arena, &texts, ",")));
    }
    return 0;
}

static int read_setting(JsonPlace place, Setting setting, Definition *definition, Error *error) {
    JsonType type = json_type(place.value);
    SettingShape shape = settings[setting].shape;
    const char *text = NULL;
    if (type == JSON_ABSENT || type == JSON_NULL) {
        return 0;
    }
    if (shape == SHAPE_LIST) {
        return type == JSON_OBJECT && setting != SETTING_COMMAND
                   ? read_pairs(place, setting, &definition->values[setting], error)
                   : read_texts(place, &definition->values[setting], error);
    }
    if (type == JSON_BOOLEAN && (shape == SHAPE_FLAG || setting == SETTING_IGNORE_FAILURE)) {
        text = !json_is_true(place.value) ? NULL : shape == SHAPE_FLAG ? "true" : "all";
    } else if (shape == SHAPE_FLAG) {
        return fail_type(place, "true or false", error);
    } else if (type == JSON_ARRAY && setting == SETTING_IGNORE_FAILURE) {
        StringList codes;
        TRY(read_texts(place, &codes, error));
        text = strings_join(place.arena, &codes, ",");
    } else {
        TRY(read_text(place, &text, error));
    }
    definition_set(place.arena, definition, setting, text);
    return 0;
}

/* A string is one line for the shell, or is split into words; an array is the exact argv. */
static int settle_command(JsonPlace place, Definition *definition, Error *error) {
    StringList *command = &definition->values[SETTING_COMMAND];
    if (definition_get(definition, SETTING_SHELL)) {
        const char *line = strings_join(place.arena, command, " ");
        definition_set(place.arena, definition, SETTING_COMMAND, line);
    } else if (json_string(place.value) &&
               words_split(place.arena, json_string(place.value), command, error) < 0) {
        if (text_starts_with(error->hint, "add --shell")) {
            error_set_hint(error, "add \"shell\": true, or name a file to read with \"stdin\"");
        }
        return fail_within(place, error);
    }
    if (text_is_empty(definition_get(definition, SETTING_COMMAND))) {
        return JSON_FAIL(place.file, place.value, error, "%s is empty", place.path);
    }
    return 0;
}

static int read_goal(JsonPlace place, FileBenchmark *benchmark, Error *error) {
    Goal goal = {.benchmark = benchmark->name};
    const char *target = NULL;
    const char *stat = NULL;
    if (json_type(place.value) == JSON_OBJECT) {
        const char *keys[] = {"target", "case", "stat"};
        const char **texts[] = {&target, &goal.case_name, &stat};
        TRY(check_object(place, &(StringList){keys, COUNT_OF(keys)}, error));
        TRY(require_key(place, "target", error));
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            JsonPlace member = place_get(place, keys[i]);
            if (member.value) {
                TRY(read_text(member, texts[i], error));
            }
        }
    } else {
        TRY(read_text(place, &target, error));
    }
    if (goal_parse(place.arena, target, stat, &goal, error) < 0) {
        return fail_within(place, error);
    }
    LIST_ADD(place.arena, &benchmark->goals, goal);
    return 0;
}

static int read_goals(JsonPlace place, FileBenchmark *benchmark, Error *error) {
    JsonType type = json_type(place.value);
    if (type != JSON_ARRAY) {
        return type == JSON_ABSENT || type == JSON_NULL ? 0 : read_goal(place, benchmark, error);
    }
    JSON_EACH (item, place.value) {
        TRY(read_goal(place_item(place, benchmark->goals.count, item), benchmark, error));
    }
    return 0;
}

static int read_case_limit(JsonPlace place, const char *pattern, FileBenchmark *benchmark,
                           Error *error) {
    CaseLimit limit = {pattern, .fraction = INFINITY};
    if (read_text(place, &limit.text, error) < 0) {
        return fail_type(place, "a percentage or \"off\"", error);
    }
    if (!text_equal(limit.text, "off") &&
        quantity_parse_percent("the limit", limit.text, &limit.fraction, error) < 0) {
        return fail_within(place, error);
    }
    LIST_ADD(place.arena, &benchmark->max_slowdowns, limit);
    return 0;
}

static int read_case_time(JsonPlace place, const char *name, FileBenchmark *benchmark,
                          Error *error) {
    CaseTime time = {name, json_string(place.value)};
    if (!time.text) {
        return fail_type(place, "a duration such as \"20ms\"", error);
    }
    if (quantity_parse_duration("the time", time.text, &time.ns, error) < 0) {
        return fail_within(place, error);
    }
    LIST_ADD(place.arena, &benchmark->times, time);
    return 0;
}

typedef int CaseReader(JsonPlace place, const char *cases, FileBenchmark *benchmark, Error *error);

/* One value for every case, or an object of them. */
static int read_by_case(JsonPlace place, CaseReader *read_one, FileBenchmark *benchmark,
                        Error *error) {
    JsonType type = json_type(place.value);
    if (type == JSON_ABSENT || type == JSON_NULL) {
        return 0;
    }
    if (type != JSON_OBJECT) {
        return read_one(place, EVERY_CASE, benchmark, error);
    }
    TRY(check_object(place, NULL, error));
    JSON_EACH (member, place.value) {
        const char *cases = json_key(member);
        TRY(read_one(place_member(place, cases, member), cases, benchmark, error));
    }
    return 0;
}

static int read_benchmark(JsonPlace place, FileBenchmark *benchmark, Error *error) {
    const char *keys[] = {[SETTING_COUNT] = "goals", MAX_SLOWDOWN_KEY, TIMES_KEY};
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        keys[setting] = settings[setting].name;
    }
    if (!*benchmark->name) {
        return JSON_FAIL(place.file, place.value, error, "a benchmark's name is empty");
    }
    TRY(check_object(place, &(StringList){keys, COUNT_OF(keys)}, error));
    TRY(require_key(place, "command", error));
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        TRY(read_setting(place_get(place, keys[setting]), setting, &benchmark->definition, error));
    }
    TRY(settle_command(place_get(place, "command"), &benchmark->definition, error));
    TRY(read_by_case(place_get(place, MAX_SLOWDOWN_KEY), read_case_limit, benchmark, error));
    TRY(read_by_case(place_get(place, TIMES_KEY), read_case_time, benchmark, error));
    return read_goals(place_get(place, "goals"), benchmark, error);
}

int benchmarks_file_read(Arena *arena, Source *source, FileBenchmarkList *benchmarks,
                         Error *error) {
    JsonPlace root = {arena, source_name(source), ""};
    source_limit_bytes(source, MOST_BYTES);
    TRY(json_read(arena, source, &root.value, error));
    const Json *version = json_get(root.value, "version");
    if (version && json_number(version) != 1) {
        error_set_at(error, root.file, json_line(version), "version must be the number 1");
        return json_number(version) > 1 ? FAIL_HINT(error, "a newer benchbook wrote it") : -1;
    }
    const char *keys[] = {"version", "benchmarks"};
    TRY(check_object(root, &(StringList){keys, COUNT_OF(keys)}, error));
    TRY(require_key(root, "benchmarks", error));
    JsonPlace all = place_get(root, "benchmarks");
    TRY(check_object(all, NULL, error));
    *benchmarks = (FileBenchmarkList){0};
    JSON_EACH (member, all.value) {
        FileBenchmark benchmark = {.name = json_key(member)};
        TRY(read_benchmark(place_member(all, benchmark.name, member), &benchmark, error));
        LIST_ADD(arena, benchmarks, benchmark);
    }
    return 0;
}
