#include "model/definition.h"

#include "base/process.h"
#include "base/words.h"

#include <stdlib.h>
#include <string.h>

enum {
    RUNS_PER_SIDE = TRAIT_RUNS | TRAIT_PER_SIDE | TRAIT_UNMASKED,
    RUNS_PER_CASE = RUNS_PER_SIDE | TRAIT_PER_CASE,
    METHOD = TRAIT_TODAYS | TRAIT_HARMLESS, /* what is measured, and how */
};

const SettingInfo settings[SETTING_COUNT] = {
    [SETTING_COMMAND] = {"command", SHAPE_LIST, RUNS_PER_CASE},
    [SETTING_SHELL] = {"shell", SHAPE_FLAG},
    [SETTING_FOLDER] = {"folder", SHAPE_SINGLE},
    [SETTING_BUILD] = {"build", SHAPE_SINGLE, RUNS_PER_SIDE},
    [SETTING_SETUP] = {"setup", SHAPE_SINGLE, RUNS_PER_CASE},
    [SETTING_PREPARE] = {"prepare", SHAPE_SINGLE, RUNS_PER_CASE},
    [SETTING_CLEANUP] = {"cleanup", SHAPE_SINGLE, RUNS_PER_CASE},
    [SETTING_VERIFY] = {"verify", SHAPE_SINGLE, RUNS_PER_CASE | TRAIT_HARMLESS | TRAIT_CHECK},
    [SETTING_INPUT] = {"input", SHAPE_LIST, METHOD | TRAIT_PATHS | TRAIT_CHECK},
    [SETTING_INPUTS] = {"inputs", SHAPE_SINGLE, METHOD | TRAIT_CHECK},
    [SETTING_PARAM] = {"param", SHAPE_LIST, METHOD | TRAIT_CHECK},
    [SETTING_ENV] = {"env", SHAPE_LIST, TRAIT_PER_CASE | TRAIT_PER_SIDE | TRAIT_UNMASKED},
    [SETTING_STDIN] = {"stdin", SHAPE_SINGLE, TRAIT_PATHS | TRAIT_PER_CASE | TRAIT_UNMASKED},
    [SETTING_WORK] = {"work", SHAPE_SINGLE, METHOD | TRAIT_PER_CASE},
    [SETTING_UNIT] = {"unit", SHAPE_SINGLE, METHOD},
    [SETTING_WARMUP] = {"warmup", SHAPE_SINGLE, METHOD},
    [SETTING_TIMEOUT] = {"timeout", SHAPE_SINGLE, METHOD | TRAIT_CHECK},
    [SETTING_IGNORE_FAILURE] = {"ignore-failure", SHAPE_SINGLE, TRAIT_WAIVER},
    [SETTING_CPU] = {"cpu", SHAPE_SINGLE},
    [SETTING_NICE] = {"nice", SHAPE_SINGLE},
    [SETTING_SHOW_OUTPUT] = {"show-output", SHAPE_FLAG, METHOD},
    [SETTING_NO_OUTPUT_CHECK] = {"no-output-check", SHAPE_FLAG, METHOD | TRAIT_WAIVER},
    [SETTING_STDOUT] = {"stdout", SHAPE_SINGLE, METHOD | TRAIT_PATHS | TRAIT_PER_CASE},
    [SETTING_WRITES] = {"writes", SHAPE_LIST, METHOD | TRAIT_PATHS | TRAIT_PER_CASE | TRAIT_CHECK},
    [SETTING_CARRY] = {"carry", SHAPE_LIST, METHOD | TRAIT_PATHS | TRAIT_WAIVER},
    [SETTING_METRIC] = {"metric", SHAPE_LIST, METHOD | TRAIT_CHECK | TRAIT_WAIVER},
    [SETTING_JUDGE] = {"judge", SHAPE_SINGLE, TRAIT_CRITERION | TRAIT_CHECK | TRAIT_WAIVER},
    [SETTING_LIMIT] = {"limit", SHAPE_LIST, TRAIT_CRITERION | TRAIT_CHECK},
    [SETTING_THRESHOLD] = {"threshold", SHAPE_SINGLE, TRAIT_CRITERION},
    [SETTING_HARNESS] = {"harness", SHAPE_SINGLE, TRAIT_TODAYS | TRAIT_CHECK | TRAIT_WAIVER},
    [SETTING_SERVER] = {"server", SHAPE_SINGLE, RUNS_PER_SIDE},
    [SETTING_READY] = {"ready", SHAPE_SINGLE, RUNS_PER_SIDE},
    [SETTING_TIME_SLICE] = {"time-slice", SHAPE_FLAG, TRAIT_CRITERION},
    [SETTING_LAYOUTS] = {"layouts", SHAPE_FLAG, TRAIT_CRITERION},
};

Setting setting_named(const char *name) {
    Setting setting = 0;
    while (setting < SETTING_COUNT && !text_equal(settings[setting].name, name)) {
        setting++;
    }
    return setting;
}

bool setting_has(Setting setting, unsigned traits) {
    return (settings[setting].traits & traits) == traits;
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

Definition definition_with(const Definition *definition, SettingTrait trait,
                           const Definition *other) {
    Definition result;
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        result.values[setting] =
            (setting_has(setting, trait) ? other : definition)->values[setting];
    }
    return result;
}

StringList definition_texts(Arena *arena, const Definition *definition, unsigned traits) {
    StringList texts = {0};
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (setting_has(setting, traits)) {
            LIST_ADD_ALL(arena, &texts, &definition->values[setting]);
        }
    }
    return texts;
}

Definition definition_without_criteria(const Definition *definition) {
    return definition_with(definition, TRAIT_CRITERION, &(Definition){0});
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
    bool is_less = has_more(definition, former, SETTING_WARMUP) &&
                   strtol(definition_get(definition, SETTING_WARMUP), NULL, 10) == 0;
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        is_less |= setting_has(setting, TRAIT_WAIVER) && has_more(definition, former, setting);
        is_less |= setting_has(setting, TRAIT_CHECK) && has_more(former, definition, setting);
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
