#include "model/definition.h"

#include "base/process.h"
#include "base/words.h"

#include <stdlib.h>
#include <string.h>

const SettingInfo settings[SETTING_COUNT] = {
    [SETTING_COMMAND] = {"command", SHAPE_LIST},
    [SETTING_SHELL] = {"shell", SHAPE_FLAG},
    [SETTING_FOLDER] = {"folder", SHAPE_SINGLE},
    [SETTING_BUILD] = {"build", SHAPE_SINGLE},
    [SETTING_SETUP] = {"setup", SHAPE_SINGLE},
    [SETTING_PREPARE] = {"prepare", SHAPE_SINGLE},
    [SETTING_CLEANUP] = {"cleanup", SHAPE_SINGLE},
    [SETTING_VERIFY] = {"verify", SHAPE_SINGLE},
    [SETTING_INPUT] = {"input", SHAPE_LIST},
    [SETTING_INPUTS] = {"inputs", SHAPE_SINGLE},
    [SETTING_PARAM] = {"param", SHAPE_LIST},
    [SETTING_ENV] = {"env", SHAPE_LIST},
    [SETTING_STDIN] = {"stdin", SHAPE_SINGLE},
    [SETTING_WORK] = {"work", SHAPE_SINGLE},
    [SETTING_UNIT] = {"unit", SHAPE_SINGLE},
    [SETTING_WARMUP] = {"warmup", SHAPE_SINGLE},
    [SETTING_TIMEOUT] = {"timeout", SHAPE_SINGLE},
    [SETTING_IGNORE_FAILURE] = {"ignore-failure", SHAPE_SINGLE},
    [SETTING_CPU] = {"cpu", SHAPE_SINGLE},
    [SETTING_NICE] = {"nice", SHAPE_SINGLE},
    [SETTING_SHOW_OUTPUT] = {"show-output", SHAPE_FLAG},
    [SETTING_NO_OUTPUT_CHECK] = {"no-output-check", SHAPE_FLAG},
    [SETTING_STDOUT] = {"stdout", SHAPE_SINGLE},
    [SETTING_WRITES] = {"writes", SHAPE_LIST},
    [SETTING_CARRY] = {"carry", SHAPE_LIST},
    [SETTING_METRIC] = {"metric", SHAPE_LIST},
    [SETTING_JUDGE] = {"judge", SHAPE_SINGLE},
    [SETTING_LIMIT] = {"limit", SHAPE_LIST},
    [SETTING_THRESHOLD] = {"threshold", SHAPE_SINGLE},
    [SETTING_HARNESS] = {"harness", SHAPE_SINGLE},
    [SETTING_SERVER] = {"server", SHAPE_SINGLE},
    [SETTING_READY] = {"ready", SHAPE_SINGLE},
    [SETTING_TIME_SLICE] = {"time-slice", SHAPE_FLAG},
    [SETTING_LAYOUTS] = {"layouts", SHAPE_FLAG},
};

Setting setting_named(const char *name) {
    Setting setting = 0;
    while (setting < SETTING_COUNT && !text_equal(settings[setting].name, name)) {
        setting++;
    }
    return setting;
}

const char *setting_opposite(Arena *arena, Setting flag) {
    const char *positive = text_after(settings[flag].name, "no-");
    return positive ? positive : text_printf(arena, "no-%s", settings[flag].name);
}

const char *definition_get(const Definition *definition, Setting setting) {
    const StringList *values = &definition->values[setting];
    return values->count > 0 ? values->items[0] : NULL;
}

void definition_set(Arena *arena, Definition *definition, Setting setting, const char *value) {
    definition->values[setting] = (StringList){0};
    if (!text_is_empty(value)) {
        LIST_ADD(arena, &definition->values[setting], value);
    }
}

const char *definition_stdout_file(const Definition *definition) {
    const char *choice = definition_get(definition, SETTING_STDOUT);
    return text_equal(choice, "pipe") || text_equal(choice, "null") ? NULL : choice;
}

Definition definition_with_criteria_of(const Definition *definition, const Definition *other) {
    static const Setting criteria[] = {SETTING_JUDGE, SETTING_LIMIT, SETTING_THRESHOLD,
                                       SETTING_TIME_SLICE, SETTING_LAYOUTS};
    Definition result = *definition;
    for (size_t i = 0; i < COUNT_OF(criteria); i++) {
        result.values[criteria[i]] = other->values[criteria[i]];
    }
    return result;
}

Definition definition_without_criteria(const Definition *definition) {
    return definition_with_criteria_of(definition, &(Definition){0});
}

bool definition_has_harness(const Definition *definition) {
    const char *name = definition_get(definition, SETTING_HARNESS);
    return name && !text_equal(name, "none");
}

StringList definition_changes(Arena *arena, const Definition *before, const Definition *after) {
    Definition old = definition_without_criteria(before);
    Definition new = definition_without_criteria(after);
    StringList names = {0};
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (!strings_equal(&old.values[setting], &new.values[setting])) {
            LIST_ADD(arena, &names, settings[setting].name);
        }
    }
    return names;
}

bool definition_equal(const Definition *left, const Definition *right) {
    SCOPED_ARENA(scratch);
    return left && right ? definition_changes(&scratch, left, right).count == 0 : left == right;
}

bool definition_identical(const Definition *left, const Definition *right) {
    return text_equal(definition_fingerprint(left).hex, definition_fingerprint(right).hex);
}

static bool has_more(const Definition *one, const Definition *other, Setting setting) {
    EACH (value, &one->values[setting]) {
        if (!strings_contain(&other->values[setting], *value)) {
            return true;
        }
    }
    return false;
}

bool definition_checks_less(const Definition *definition, const Definition *former) {
    static const Setting waivers[] = {SETTING_NO_OUTPUT_CHECK, SETTING_IGNORE_FAILURE,
                                      SETTING_CARRY,           SETTING_JUDGE,
                                      SETTING_HARNESS,         SETTING_METRIC};
    static const Setting checks[] = {SETTING_VERIFY, SETTING_WRITES,  SETTING_LIMIT, SETTING_METRIC,
                                     SETTING_JUDGE,  SETTING_HARNESS, SETTING_INPUT, SETTING_INPUTS,
                                     SETTING_PARAM,  SETTING_TIMEOUT};
    bool is_less = has_more(definition, former, SETTING_WARMUP) &&
                   strtol(definition_get(definition, SETTING_WARMUP), NULL, 10) == 0;
    for (size_t i = 0; i < COUNT_OF(waivers); i++) {
        is_less |= has_more(definition, former, waivers[i]);
    }
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        is_less |= has_more(former, definition, checks[i]);
    }
    return is_less;
}

Digest definition_fingerprint(const Definition *definition) {
    Hash hash = hash_start();
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        EACH (value, &definition->values[setting]) {
            hash_add_field(&hash, settings[setting].name);
            hash_add_field(&hash, *value);
        }
    }
    return hash_digest(&hash);
}

void definition_supply_env(Arena *arena, Definition *definition, const Definition *other) {
    StringList variables = {0};
    EACH (variable, &definition->values[SETTING_ENV]) {
        const char *value = environment_value(&other->values[SETTING_ENV], *variable);
        LIST_ADD(arena, &variables,
                 value && !strchr(*variable, '=') ? text_printf(arena, "%s=%s", *variable, value)
                                                  : *variable);
    }
    definition->values[SETTING_ENV] = variables;
}

const char *definition_command_line(Arena *arena, const Definition *definition) {
    const StringList *command = &definition->values[SETTING_COMMAND];
    return definition_get(definition, SETTING_SHELL) ? strings_join(arena, command, " ")
                                                     : words_join(arena, command);
}

static void add_option(Arena *arena, StringList *words, Setting setting, const StringList *values) {
    const char *name = settings[setting].name;
    if (values->count == 0 && settings[setting].shape != SHAPE_FLAG) {
        LIST_ADD(arena, words, text_printf(arena, "--%s=", name));
    } else if (settings[setting].shape != SHAPE_FLAG) {
        EACH (value, values) {
            LIST_ADD(arena, words, text_printf(arena, "--%s=%s", name, words_quote(arena, *value)));
        }
    } else if (values->count > 0) {
        LIST_ADD(arena, words, text_printf(arena, "--%s", name));
    } else {
        LIST_ADD(arena, words, text_printf(arena, "--%s", setting_opposite(arena, setting)));
    }
}

const char *definition_amendment(Arena *arena, const Definition *from, const Definition *to) {
    StringList changes = definition_changes(arena, from, to);
    StringList words = {0};
    EACH (name, &changes) {
        Setting setting = setting_named(*name);
        if (setting != SETTING_COMMAND && setting != SETTING_FOLDER) {
            add_option(arena, &words, setting, &to->values[setting]);
        }
    }
    /* Always with the command, since that is what sets the folder. */
    LIST_ADD(arena, &words, "--");
    LIST_ADD(arena, &words, words_join(arena, &to->values[SETTING_COMMAND]));
    return strings_join(arena, &words, " ");
}
