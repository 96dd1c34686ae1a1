#include "measure/stage.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/words.h"

#include <string.h>

static const char shell_program[] = "/bin/sh";
/* What ends a path inside a longer word or a line of shell text. */
static const char delimiters[] = " \t\n'\"=:,;|&<>()`";

/* The part of an absolute path below the root, also when it gets there through a link. */
static const char *below_root(Arena *arena, const char *root, const char *path) {
    const char *below = path_inside(root, path);
    for (const char *end = path; !below && end && *end;) {
        end = strchrnul(end + 1, '/');
        const char *real = path_real(arena, text_copy_part(arena, path, (size_t)(end - path)));
        if (!real) {
            return NULL;
        }
        below = path_inside(root, text_printf(arena, "%s%s", real, end));
    }
    return below;
}

static bool changes_folder(Arena *arena, const char *text) {
    static const char *const movers[] = {"cd", "pushd", "-C", "--directory", "--chdir", NULL};
    StringList words = words_mentioned(arena, text);
    EACH (word, &words) {
        /* A quoted script for another shell is one word. */
        if (text_is_one_of(*word, movers) ||
            (strlen(*word) < strlen(text) && changes_folder(arena, *word))) {
            return true;
        }
    }
    return false;
}

/* A relative path is turned only when it surely leaves the root: it names something that is there,
 * and no `cd` can have given it another start. If that is wrong, the copy merely lacks a file. */
static bool surely_leaves_root(Arena *arena, const Plan *plan, const char *path, const char *line) {
    static const Setting filled[] = {SETTING_COMMAND, SETTING_SETUP, SETTING_PREPARE,
                                     SETTING_CLEANUP, SETTING_VERIFY};
    const char *from_root = path_join(arena, path_relative(arena, plan->root, plan->folder), path);
    if (!path_inside("..", from_root) || path[strspn(path, "./")] == '\0' ||
        changes_folder(arena, line)) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(filled); i++) {
        if (changes_folder(arena, strings_join(arena, &plan->definition->values[filled[i]], " "))) {
            return false;
        }
    }
    const char *literal = text_copy_part(arena, path, strcspn(path, "{$*?"));
    const char *known = text_equal(literal, path) ? path : text_printf(arena, "%s-/..", literal);
    return file_exists(path_join(arena, plan->folder, known));
}

/* What one path becomes in the copy; NULL when it can stay. */
static const char *turn_path(Arena *arena, const Stage *stage, const char *line, const char *start,
                             size_t length) {
    const Plan *plan = stage->plan;
    const char *path = text_copy_part(arena, start, length);
    if (path[0] != '/' && !(strstr(path, "..") && surely_leaves_root(arena, plan, path, line))) {
        return NULL;
    }
    const char *absolute = path_join(arena, plan->folder, path);
    const char *below = below_root(arena, plan->root, absolute);
    if (!below && path[0] == '/') {
        return NULL;
    }
    return text_printf(arena, "%s%s", below ? path_join(arena, stage->copy, below) : absolute,
                       text_ends_with(path, "/") ? "/" : "");
}

static const char *turn_paths(Arena *arena, const Stage *stage, const char *text, bool shell) {
    if (!stage->copy) {
        return text;
    }
    SCOPED_BUFFER(turned);
    const char *root = stage->plan->root;
    for (const char *at = text; *at;) {
        /* The root may hold delimiters, and may follow an option as in -I/path. */
        const char *rest = text_after(at, root);
        bool at_root = rest && (*rest == '/' || strchr(delimiters, *rest));
        bool attached = at[0] == '-' && at[1] && !strchr(delimiters, at[1]) && at[2] == '/';
        size_t length = at_root ? strlen(root) : attached ? 2 : strcspn(at, delimiters);
        const char *path = at_root ? stage->copy : turn_path(arena, stage, text, at, length);
        if (path && shell) {
            /* Braces stay bare, for a placeholder within the path. */
            size_t head = strcspn(path, "{$*?");
            path = text_printf(arena, "%s%s",
                               words_quote_within(arena, text_copy_part(arena, path, head),
                                                  words_quoting_at(text, (size_t)(at - text))),
                               path + head);
        }
        size_t tail = at_root ? strcspn(rest, delimiters) : length == 0;
        buffer_add(&turned, path ? path : at, path ? strlen(path) : length);
        buffer_add(&turned, at + length, tail);
        at += length + tail;
    }
    return buffer_copy(arena, &turned);
}

const char *stage_input_path(Arena *arena, const Stage *stage, const FileRecord *input) {
    if (stage->copy) {
        return path_join(arena, stage->plan->folder, input->path);
    }
    return input->path[0] == '-' ? text_printf(arena, "./%s", input->path) : input->path;
}

static const char *spell(Arena *arena, const Stage *stage, const PlannedCase *item,
                         const char *text, bool shell) {
    StringList values = {0};
    if (item) {
        EACH (parameter, &item->parameters) {
            LIST_ADD(arena, &values, turn_paths(arena, stage, *parameter, false));
        }
    }
    if (item && item->input) {
        LIST_ADD(arena, &values,
                 text_printf(arena, "input=%s", stage_input_path(arena, stage, item->input)));
    }
    return plan_fill(arena, turn_paths(arena, stage, text, shell), &values, shell);
}

static const char *stage_folder(Arena *arena, const Stage *stage) {
    const char *below = path_inside(stage->plan->root, stage->plan->folder);
    return stage->copy && below ? path_join(arena, stage->copy, below) : stage->plan->folder;
}

/* Such as PATH, PYTHONPATH and PERL5LIB, which say where code is found. */
static bool is_search_path(Arena *arena, const char *variable) {
    const char *name = text_copy_part(arena, variable, strcspn(variable, "="));
    return text_ends_with(name, "PATH") || text_ends_with(name, "LIB");
}

static bool has_placeholder(Arena *arena, const Plan *plan, const char *text) {
    Stage home = {.plan = plan};
    return !text_equal(spell(arena, &home, &plan->cases.items[0], text, false), text);
}

static Launch surroundings(Arena *arena, const Stage *stage, const PlannedCase *item) {
    const Definition *definition = stage->plan->definition;
    Launch launch = {.folder = stage_folder(arena, stage),
                     .show_output = definition_get(definition, SETTING_SHOW_OUTPUT) != NULL};
    StringList changes = stage->environment;
    changes.capacity = 0;
    StringList ours = process_environment(arena, &changes);
    EACH (variable, &ours) {
        if (stage->copy && is_search_path(arena, *variable)) {
            LIST_ADD(arena, &changes, turn_paths(arena, stage, *variable, false));
        }
    }
    LIST_ADD(arena, &changes, text_printf(arena, "PWD=%s", launch.folder));
    EACH (variable, &definition->values[SETTING_ENV]) {
        if (item || !has_placeholder(arena, stage->plan, *variable)) {
            LIST_ADD(arena, &changes, spell(arena, stage, item, *variable, false));
        }
    }
    launch.environment = process_environment(arena, &changes);
    return launch;
}

static void add_shell_line(Arena *arena, StringList *arguments, const char *line) {
    LIST_ADD(arena, arguments, shell_program);
    LIST_ADD(arena, arguments, "-c");
    LIST_ADD(arena, arguments, line);
}

Launch stage_hook(Arena *arena, const Stage *stage, Setting hook, const PlannedCase *item) {
    const char *line = definition_get(stage->plan->definition, hook);
    if (!line) {
        return (Launch){0};
    }
    Launch launch = surroundings(arena, stage, item);
    launch.program = shell_program;
    launch.is_hook = true;
    launch.despite_signal = hook == SETTING_CLEANUP;
    add_shell_line(arena, &launch.arguments, spell(arena, stage, item, line, true));
    return launch;
}

static const char *find_program(Arena *arena, const Launch *launch, const char *name) {
    return path_find_program(arena, name, environment_value(&launch->environment, "PATH"),
                             launch->folder);
}

static int explain_missing(Arena *arena, const Launch *launch, const char *name, Error *error) {
    bool is_here = file_exists(path_join(arena, launch->folder, name));
    if (strchr(name, '/') && is_here) {
        error_set(error, ERROR_COMMAND, "%s is not an executable file", name);
        return FAIL_HINT(error, "make it one with chmod +x, or put its interpreter before it");
    }
    error_set(error, ERROR_COMMAND, "the program '%s' was not found", name);
    if (is_here) {
        return FAIL_HINT(error, "it is not in PATH; for the one in this folder write ./%s", name);
    }
    if (strchr(name, '=')) {
        return FAIL_HINT(error, "set a variable with --env %s, or add --shell", name);
    }
    return FAIL_HINT(error, strchr(name, '/')
                                ? "check the path, or give the command that makes it with --build"
                                : "check the spelling and PATH; a shell built-in needs --shell");
}

int stage_command(Arena *arena, const Stage *stage, const PlannedCase *item, Launch *launch,
                  Error *error) {
    const Plan *plan = stage->plan;
    const Definition *definition = plan->definition;
    *launch = surroundings(arena, stage, item);
    launch->arguments = (StringList){.items = stage->wrapper.items, .count = stage->wrapper.count};
    if (definition_get(definition, SETTING_SHELL)) {
        const char *line = definition_command_line(arena, definition);
        add_shell_line(arena, &launch->arguments, spell(arena, stage, item, line, true));
    } else {
        EACH (word, &definition->values[SETTING_COMMAND]) {
            LIST_ADD(arena, &launch->arguments, spell(arena, stage, item, *word, false));
        }
    }
    const char *name = launch->arguments.count > 0 ? launch->arguments.items[0] : "";
    if (!(launch->program = find_program(arena, launch, name))) {
        return explain_missing(arena, launch, name, error);
    }
    const char *input = definition_get(definition, SETTING_STDIN);
    launch->stdin_path = input ? spell(arena, stage, item, input, false) : NULL;
    launch->timeout_ns = plan->timeout_ns;
    launch->cpus = plan->cpus;
    launch->has_nice = plan->has_nice;
    launch->nice = plan->nice;
    launch->counters = &hardware_counters;
    return 0;
}

const char *stage_executable(Arena *arena, const Stage *stage) {
    Launch launch;
    Error ignored;
    if (stage_command(arena, stage, &stage->plan->cases.items[0], &launch, &ignored) < 0) {
        return NULL;
    }
    if (!definition_get(stage->plan->definition, SETTING_SHELL)) {
        return launch.program;
    }
    const char *line = definition_command_line(arena, stage->plan->definition);
    const char *name =
        words_program(arena, spell(arena, stage, &stage->plan->cases.items[0], line, true));
    const char *program = name ? find_program(arena, &launch, name) : NULL;
    return program ? program : launch.program;
}

StringList stage_named_files(Arena *arena, const Plan *plan) {
    static const Setting texts[] = {SETTING_COMMAND, SETTING_SETUP, SETTING_PREPARE,
                                    SETTING_VERIFY};
    Stage home = {.plan = plan};
    StringList words = {0};
    LIST_ADD(arena, &words, stage_executable(arena, &home));
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        EACH (text, &plan->definition->values[texts[i]]) {
            StringList more = words_mentioned(
                arena, plan_fill(arena, *text, &plan->cases.items[0].parameters, false));
            EACH (word, &more) {
                LIST_ADD(arena, &words, *word);
            }
        }
    }
    StringList paths = {0};
    EACH (word, &words) {
        const char *path = text_is_empty(*word) ? NULL : path_join(arena, plan->folder, *word);
        if (path && file_exists(path) && !strings_contain(&paths, path)) {
            LIST_ADD(arena, &paths, path);
        }
    }
    return paths;
}

StringList stage_named_paths(Arena *arena, const Plan *plan) {
    StringList files = stage_named_files(arena, plan);
    StringList paths = {0};
    EACH (file, &files) {
        const char *below = below_root(arena, plan->root, *file);
        if (below) {
            LIST_ADD(arena, &paths, below);
        }
    }
    return paths;
}
