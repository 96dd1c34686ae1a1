#include "notebook/amending.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "measure/inputs.h"
#include "measure/plan.h"

#include <string.h>

/* Says from `to` what a setting that holds paths said from `from`. */
static void move_paths(Arena *arena, Setting setting, Definition *definition, const char *from,
                       const char *to) {
    bool holds_paths = setting_has(setting, TRAIT_PATHS) &&
                       (setting != SETTING_STDOUT || definition_stdout_file(definition));
    StringList *texts = &definition->values[setting];
    if (!holds_paths || text_equal(from, to)) {
        return;
    }
    StringList moved = {0};
    EACH (text, texts) {
        const char *path = *text;
        const char *name = setting == SETTING_INPUT ? input_split(arena, *text, from, &path) : NULL;
        if (*path && *path != '/' && *path != '{') {
            path = path_relative(arena, to, path_join(arena, from, path));
        }
        LIST_ADD(arena, &moved, name ? text_printf(arena, "%s=%s", name, path) : path);
    }
    *texts = moved;
}

static void move_here(Project *project, Definition *definition) {
    Arena *arena = project->arena;
    const char *old = plan_folder(arena, definition, project->root);
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        move_paths(arena, setting, definition, old, project->folder);
    }
    const char *below =
        text_equal(project->root, "/") ? NULL : path_inside(project->root, project->folder);
    definition_set(arena, definition, SETTING_FOLDER,
                   !below                   ? project->folder
                   : text_equal(below, ".") ? NULL
                                            : below);
}

/* Operators typed as words of their own stay operators, and a word with a blank stays one word. */
static const char *shell_line(Arena *arena, const StringList *words) {
    StringList parts = {0};
    EACH (word, words) {
        bool one_word = words->count > 1 && (!**word || strpbrk(*word, " \t\n"));
        LIST_ADD(arena, &parts, one_word ? words_quote(arena, *word) : *word);
    }
    return strings_join(arena, &parts, " ");
}

static int set_command(Project *project, const StringList *words, Definition *definition,
                       Error *error) {
    Arena *arena = project->arena;
    StringList *command = &definition->values[SETTING_COMMAND];
    const char *first = words->items[0];
    if (definition_get(definition, SETTING_SHELL)) {
        definition_set(arena, definition, SETTING_COMMAND, shell_line(arena, words));
    } else if (words->count > 1 ||
               (strchr(first, '/') && file_exists(path_join(arena, project->folder, first)))) {
        *command = *words;
    } else {
        TRY(words_split(arena, first, command, error));
    }
    return 0;
}

int definition_amend(Project *project, const Amendment *amendment, Definition *definition,
                     Error *error) {
    Arena *arena = project->arena;
    const StringList *command = &amendment->command;
    const char *shell_before = definition_get(definition, SETTING_SHELL);
    const char *line_before = definition_command_line(arena, definition);
    if (command->count > 0) {
        move_here(project, definition);
    }
    const char *folder = plan_folder(arena, definition, project->root);
    /* Inputs are one list, however they are given. */
    if (amendment->given[SETTING_INPUT] || amendment->given[SETTING_INPUTS]) {
        definition->values[SETTING_INPUT] = definition->values[SETTING_INPUTS] = (StringList){0};
    }
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (amendment->given[setting]) {
            definition->values[setting] = amendment->settings.values[setting];
            move_paths(arena, setting, definition, project->folder, folder);
        }
    }
    if (command->count > 0) {
        return set_command(project, command, definition, error);
    }
    if (text_equal(shell_before, definition_get(definition, SETTING_SHELL))) {
        return 0;
    }
    return set_command(project, &(StringList){.items = &line_before, .count = 1}, definition,
                       error);
}
