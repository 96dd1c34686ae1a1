#include "measure/matrix.h"

#include "base/buffer.h"
#include "base/process.h"
#include "base/words.h"
#include "measure/plan.h"
#include "measure/ranges.h"

#include <string.h>

static int multiply(Arena *arena, const char *option, CombinationList *combinations, Error *error) {
    Parameter axis;
    TRY(parameter_parse(arena, "--matrix", option, &axis, error));
    if (environment_value(&combinations->items[0].values, axis.name)) {
        error_set(error, ERROR_USAGE, "--matrix %s is given twice", axis.name);
        return FAIL_HINT(error, "list all its values at once, as in %s=1,2,4", axis.name);
    }
    if (combinations->count * axis.values.count > MOST_MATRIX_SIDES) {
        error_set(error, ERROR_USAGE, "--matrix %s makes %zu sides, more than the limit of %d",
                  axis.name, combinations->count * axis.values.count, MOST_MATRIX_SIDES);
        return FAIL_HINT(error, "every combination is a side: give fewer values, or try one "
                                "name after another");
    }
    CombinationList product = {0};
    EACH (old, combinations) {
        EACH (value, &axis.values) {
            Combination item = *old;
            item.values.capacity = 0; /* so that adding copies them */
            LIST_ADD(arena, &item.values, text_printf(arena, "%s=%s", axis.name, *value));
            item.name = strings_join(arena, &item.values, " ");
            LIST_ADD(arena, &product, item);
        }
    }
    *combinations = product;
    return 0;
}

int matrix_combine(Arena *arena, const StringList *options, CombinationList *combinations,
                   Error *error) {
    *combinations = (CombinationList){0};
    LIST_ADD(arena, combinations, (Combination){0});
    EACH (option, options) {
        TRY(multiply(arena, *option, combinations, error));
    }
    if (combinations->count < 2) {
        error_set(error, ERROR_USAGE, "--matrix makes one side, so there is nothing to compare");
        return FAIL_HINT(error, "list two values or more, as in --matrix opt=-O2,-O3");
    }
    return 0;
}

static bool is_shell_text(const Definition *definition, Setting setting) {
    return setting == SETTING_COMMAND ? definition_get(definition, SETTING_SHELL) != NULL
                                      : setting_has(setting, TRAIT_RUNS);
}

static StringList words_of(Arena *arena, const char *value) {
    StringList pieces = text_split(arena, value, ' ');
    StringList words = {0};
    EACH (piece, &pieces) {
        if (**piece) {
            LIST_ADD(arena, &words, *piece);
        }
    }
    return words;
}

static const char *fill_shell_text(Arena *arena, const StringList *values, const char *text) {
    static const char bounds[] = " \t\n;&|()";
    SCOPED_BUFFER(line);
    for (const char *at = text; *at;) {
        size_t length = 0;
        const char *value = plan_value_at(arena, values, at, &length);
        /* ${name} belongs to the shell. */
        if (!value || (at > text && at[-1] == '$')) {
            buffer_add_char(&line, *at++);
            continue;
        }
        Quoting quoting = words_quoting_at(text, (size_t)(at - text));
        bool is_word = quoting == QUOTING_NONE && (at == text || strchr(bounds, at[-1])) &&
                       strchr(bounds, at[length]);
        StringList words = words_of(arena, value);
        buffer_add_text(&line, is_word ? words_join(arena, &words)
                                       : words_quote_within(arena, value, quoting));
        at += length;
    }
    return buffer_copy(arena, &line);
}

static StringList fill_setting(Arena *arena, const StringList *values, const Definition *definition,
                               Setting setting) {
    StringList texts = {0};
    EACH (text, &definition->values[setting]) {
        size_t length = 0;
        const char *value = plan_value_at(arena, values, *text, &length);
        if (is_shell_text(definition, setting)) {
            LIST_ADD(arena, &texts, fill_shell_text(arena, values, *text));
        } else if (value && !(*text)[length]) {
            StringList words = words_of(arena, value);
            LIST_ADD_ALL(arena, &texts, &words);
        } else {
            LIST_ADD(arena, &texts, plan_fill(arena, *text, values, false));
        }
    }
    return texts;
}

Definition *matrix_fill(Arena *arena, const Combination *combination,
                        const Definition *definition) {
    Definition *side = NEW(arena, Definition);
    *side = *definition;
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (setting_has(setting, TRAIT_PER_SIDE)) {
            side->values[setting] = fill_setting(arena, &combination->values, definition, setting);
        }
    }
    return side;
}

static int check_name(Arena *arena, const char *name, const Definition *definition, Error *error) {
    if (environment_value(&definition->values[SETTING_PARAM], name) ||
        (text_equal(name, "port") && definition_get(definition, SETTING_SERVER))) {
        error_set(error, ERROR_USAGE, "--matrix %s: {%s} is filled already, by %s", name, name,
                  text_equal(name, "port") ? "--server" : "--param");
        return FAIL_HINT(error, "give it another name");
    }
    const char *placeholder = text_printf(arena, "{%s}", name);
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        bool is_the_work = setting_has(setting, TRAIT_PATHS) || setting == SETTING_PARAM ||
                           setting == SETTING_WORK;
        if (is_the_work &&
            strstr(strings_join(arena, &definition->values[setting], " "), placeholder)) {
            error_set(error, ERROR_USAGE, "--%s has %s, but is the same for every side",
                      settings[setting].name, placeholder);
            return FAIL_HINT(error,
                             "for other work, rather than another way to do it, use --param");
        }
    }
    Combination trial = {0};
    LIST_ADD(arena, &trial.values, text_printf(arena, "%s=", name));
    if (definition_equal(matrix_fill(arena, &trial, definition), definition)) {
        error_set(error, ERROR_USAGE, "--matrix %s: nothing uses %s, so the sides would be alike",
                  name, placeholder);
        return FAIL_HINT(error,
                         "put it in the build, the command or --env, as in --build 'make "
                         "CFLAGS=%s'; that is not remembered, so give it each time",
                         placeholder);
    }
    return 0;
}

int matrix_check(const Combination *any, const Definition *definition, Error *error) {
    SCOPED_ARENA(scratch);
    EACH (value, &any->values) {
        TRY(check_name(&scratch, text_copy_part(&scratch, *value, strcspn(*value, "=")), definition,
                       error));
    }
    return 0;
}
