#include "measure/variables.h"

#include "base/process.h"

#include <stdlib.h>
#include <string.h>

static const char opening[] = "{env:";

static int fail_unset(const char *name, Error *error) {
    error_set(error, ERROR_USAGE,
              "the benchmark takes %s from your environment, where it is not set", name);
    return FAIL_HINT(error, "set it first, as in `export %s=...`, or give --env NAME=VALUE", name);
}

static int supply_text(Arena *arena, const Definition *definition, Setting setting,
                       const char *text, StringList *supplied, Error *error) {
    for (const char *at = text; (at = strstr(at, opening)); at++) {
        const char *start = at + strlen(opening);
        size_t length = strcspn(start, "{}= \t\n\"',");
        /* ${env:...} belongs to the shell. */
        if (length == 0 || start[length] != '}' || (at > text && at[-1] == '$')) {
            continue;
        }
        const char *name = text_copy_part(arena, start, length);
        if (!setting_has(setting, TRAIT_UNMASKED)) {
            error_set(error, ERROR_USAGE, "the benchmark's %s holds the masked value of %s",
                      settings[setting].name, name);
            return FAIL_HINT(error, "give that option again, with your own value");
        }
        const char *value = environment_value(&definition->values[SETTING_ENV], name);
        value = value && !strstr(value, opening) ? value : getenv(name);
        if (!value) {
            return fail_unset(name, error);
        }
        LIST_ADD(arena, supplied, text_printf(arena, "env:%s=%s", name, value));
    }
    return 0;
}

int variables_supply(Arena *arena, const Definition *definition, StringList *supplied,
                     Error *error) {
    EACH (variable, &definition->values[SETTING_ENV]) {
        if (**variable == '=') {
            error_set(error, ERROR_USAGE, "--env: '%s' is not NAME=VALUE", *variable);
            return FAIL_HINT(error, "write it like --env THREADS=4");
        }
        if (!strchr(*variable, '=') && !getenv(*variable)) {
            return fail_unset(*variable, error);
        }
    }
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        EACH (text, &definition->values[setting]) {
            TRY(supply_text(arena, definition, setting, *text, supplied, error));
        }
    }
    return 0;
}
