#include "workspace/placement.h"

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
    const char *from_root = path_join(arena, path_relative(arena, plan->root, plan->folder), path);
    if (!path_inside("..", from_root) || path[strspn(path, "./")] == '\0' ||
        changes_folder(arena, line)) {
        return false;
    }
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (setting_has(setting, TRAIT_RUNS | TRAIT_PER_CASE) &&
            changes_folder(arena, strings_join(arena, &plan->definition->values[setting], " "))) {
            return false;
        }
    }
    const char *literal = text_copy_part(arena, path, strcspn(path, "{$*?"));
    const char *known = text_equal(literal, path) ? path : text_printf(arena, "%s-/..", literal);
    return file_exists(path_join(arena, plan->folder, known));
}

/* What one path becomes in the copy; NULL when it can stay. */
static const char *turn_path(Arena *arena, const Placement *placement, const char *line,
                             const char *start, size_t length) {
    const Plan *plan = placement->plan;
    const char *path = text_copy_part(arena, start, length);
    if (path[0] != '/' && !(strstr(path, "..") && surely_leaves_root(arena, plan, path, line))) {
        return NULL;
    }
    const char *absolute = path_join(arena, plan->folder, path);
    const char *below = below_root(arena, plan->root, absolute);
    if (!below && path[0] == '/') {
        return NULL;
    }
    return text_printf(arena, "%s%s", below ? path_join(arena, placement->copy, below) : absolute,
                       text_ends_with(path, "/") ? "/" : "");
}

static const char *turn_paths(Arena *arena, const Placement *placement, const char *text,
                              bool shell) {
    if (!placement->copy) {
        return text;
    }
    SCOPED_BUFFER(turned);
    const char *root = placement->plan->root;
    for (const char *at = text; *at;) {
        /* The root may hold delimiters, and may follow an option as in -I/path. */
        const char *rest = text_after(at, root);
        bool at_root = rest && (*rest == '/' || strchr(delimiters, *rest));
        bool attached = at[0] == '-' && at[1] && !strchr(delimiters, at[1]) && at[2] == '/';
        size_t length = at_root ? strlen(root) : attached ? 2 : strcspn(at, delimiters);
        const char *path =
            at_root ? placement->copy : turn_path(arena, placement, text, at, length);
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

const char *placement_input_path(Arena *arena, const Placement *placement,
                                 const FileRecord *input) {
    const char *whole = path_join(arena, placement->plan->folder, input->path);
    if (placement->copy) {
        return whole;
    }
    const char *real = placement->reads_inputs_at_origin ? path_real(arena, whole) : NULL;
    const char *below = real ? path_inside(placement->plan->root, real) : NULL;
    if (below) {
        return path_join(arena, placement->view->origin, below);
    }
    return input->path[0] == '-' ? text_printf(arena, "./%s", input->path) : input->path;
}

static const char *spell(Arena *arena, const Placement *placement, const PlannedCase *item,
                         const char *text, bool shell) {
    StringList values = placement->plan->supplied;
    values.capacity = 0; /* so that adding copies them */
    if (item) {
        EACH (parameter, &item->parameters) {
            LIST_ADD(arena, &values, turn_paths(arena, placement, *parameter, false));
        }
    }
    if (placement->port) {
        LIST_ADD(arena, &values, text_printf(arena, "port=%s", placement->port));
    }
    if (item && item->input) {
        LIST_ADD(
            arena, &values,
            text_printf(arena, "input=%s", placement_input_path(arena, placement, item->input)));
    }
    return plan_fill(arena, turn_paths(arena, placement, text, shell), &values, shell);
}

static const char *placement_folder(Arena *arena, const Placement *placement) {
    const char *below = path_inside(placement->plan->root, placement->plan->folder);
    return placement->copy && below ? path_join(arena, placement->copy, below)
                                    : placement->plan->folder;
}

/* Such as PATH, PYTHONPATH and PERL5LIB, which say where code is found. */
static bool is_search_path(Arena *arena, const char *variable) {
    const char *name = text_copy_part(arena, variable, strcspn(variable, "="));
    return text_ends_with(name, "PATH") || text_ends_with(name, "LIB");
}

static bool has_placeholder(Arena *arena, const Plan *plan, const char *text) {
    Placement home = {.plan = plan};
    return !text_equal(spell(arena, &home, &plan->cases.items[0], text, false),
                       spell(arena, &home, NULL, text, false));
}

static Launch surroundings(Arena *arena, const Placement *placement, const PlannedCase *item) {
    const Definition *definition = placement->plan->definition;
    Launch launch = {.folder = placement_folder(arena, placement),
                     .view = placement->view,
                     .show_output = definition_get(definition, SETTING_SHOW_OUTPUT) != NULL};
    StringList changes = placement->environment;
    changes.capacity = 0;
    StringList ours = process_environment(arena, &changes);
    EACH (variable, &ours) {
        if (placement->copy &&
            (is_search_path(arena, *variable) || strstr(*variable, placement->plan->root))) {
            LIST_ADD(arena, &changes, turn_paths(arena, placement, *variable, false));
        }
    }
    LIST_ADD(arena, &changes, text_printf(arena, "PWD=%s", launch.folder));
    EACH (variable, &definition->values[SETTING_ENV]) {
        bool is_inherited = !strchr(*variable, '=');
        if (!is_inherited && (item || !has_placeholder(arena, placement->plan, *variable))) {
            LIST_ADD(arena, &changes, spell(arena, placement, item, *variable, false));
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

Launch placement_hook(Arena *arena, const Placement *placement, Setting hook,
                      const PlannedCase *item) {
    const char *line = definition_get(placement->plan->definition, hook);
    if (!line) {
        return (Launch){0};
    }
    Launch launch = surroundings(arena, placement, item);
    launch.program = shell_program;
    launch.is_hook = true;
    launch.despite_signal = hook == SETTING_CLEANUP;
    add_shell_line(arena, &launch.arguments, spell(arena, placement, item, line, true));
    return launch;
}

static Launch command_of(Arena *arena, const Placement *placement, const PlannedCase *item) {
    const Plan *plan = placement->plan;
    const Definition *definition = plan->definition;
    Launch launch = surroundings(arena, placement, item);
    launch.arguments =
        (StringList){.items = placement->wrapper.items, .count = placement->wrapper.count};
    if (definition_get(definition, SETTING_SHELL)) {
        const char *line = definition_command_line(arena, definition);
        add_shell_line(arena, &launch.arguments, spell(arena, placement, item, line, true));
    } else {
        EACH (word, &definition->values[SETTING_COMMAND]) {
            LIST_ADD(arena, &launch.arguments, spell(arena, placement, item, *word, false));
        }
    }
    const char *input = definition_get(definition, SETTING_STDIN);
    launch.stdin_path = input ? spell(arena, placement, item, input, false) : NULL;
    const char *file = definition_stdout_file(definition);
    bool is_dropped = text_equal(definition_get(definition, SETTING_STDOUT), "null");
    launch.stdout_path = file         ? spell(arena, placement, item, file, false)
                         : is_dropped ? "/dev/null"
                                      : NULL;
    launch.timeout_ns = plan->timeout_ns;
    launch.cpus = plan->cpus;
    launch.has_nice = plan->has_nice;
    launch.nice = plan->nice;
    launch.counters = hardware_counters();
    return launch;
}

int placement_command(Arena *arena, const Placement *placement, const PlannedCase *item,
                      Launch *launch, Error *error) {
    *launch = command_of(arena, placement, item);
    return launch_find_program(arena, launch, error);
}

Turn placement_turn(Arena *arena, const Placement *placement, const PlannedCase *item) {
    return (Turn){.plan = placement->plan,
                  .item = item,
                  .command = command_of(arena, placement, item),
                  .setup = placement_hook(arena, placement, SETTING_SETUP, item),
                  .prepare = placement_hook(arena, placement, SETTING_PREPARE, item),
                  .cleanup = placement_hook(arena, placement, SETTING_CLEANUP, item)};
}

const char *placement_locate(Arena *arena, const Placement *placement, const PlannedCase *item,
                             const char *path) {
    Launch place = {.folder = placement_folder(arena, placement), .view = placement->view};
    return launch_locate(arena, &place, spell(arena, placement, item, path, false));
}

const char *placement_executable(Arena *arena, const Placement *placement) {
    Launch launch;
    if (placement_command(arena, placement, &placement->plan->cases.items[0], &launch,
                          IGNORED_ERROR) < 0) {
        return NULL;
    }
    if (!definition_get(placement->plan->definition, SETTING_SHELL)) {
        return launch.program;
    }
    const char *line = definition_command_line(arena, placement->plan->definition);
    const char *name =
        words_program(arena, spell(arena, placement, &placement->plan->cases.items[0], line, true));
    const char *program = name ? launch_search(arena, &launch, name) : NULL;
    return program ? program : launch.program;
}

StringList placement_named_files(Arena *arena, const Plan *plan) {
    static const Setting texts[] = {SETTING_COMMAND, SETTING_SETUP, SETTING_PREPARE,
                                    SETTING_VERIFY};
    Placement home = {.plan = plan};
    StringList words = {0};
    LIST_ADD(arena, &words, placement_executable(arena, &home));
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        EACH (text, &plan->definition->values[texts[i]]) {
            StringList more = words_mentioned(
                arena, plan_fill(arena, *text, &plan->cases.items[0].parameters, false));
            LIST_ADD_ALL(arena, &words, &more);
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
