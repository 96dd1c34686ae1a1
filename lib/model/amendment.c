#include "model/amendment.h"

#include "base/words.h"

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
