#include "cli/consent.h"

#include "base/file.h"
#include "base/path.h"
#include "base/random.h"
#include "db/benchmarks.h"
#include "render/terminal.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

const Option consent_options[] = {
    {"yes", 'y', OPTION_FLAG, NULL, COMPLETE_NOTHING,
     "Agree to commands that came from an import or another person's notebook"},
    {0},
};

/* Whoever links the file first wins, so processes that start together agree on one key. */
static const char *stored_key(Arena *arena, const char *folder) {
    const char *path = path_join(arena, folder, "key");
    if (!file_exists(path)) {
        const char *key = random_uid(arena);
        const char *draft = text_printf(arena, "%s.%.8s", path, random_uid(arena));
        Error ignored;
        if (folder_create(folder, &ignored) == 0 &&
            file_write(draft, key, strlen(key), 0600, &ignored) == 0) {
            if (link(draft, path) < 0 && !file_exists(path)) {
                rename(draft, path);
            }
            unlink(draft);
        }
    }
    return file_read_text(arena, path);
}

static Digest seal_of(const Definition *definition) {
    SCOPED_ARENA(scratch);
    const char *folder = path_state_folder(&scratch);
    const char *key = folder ? stored_key(&scratch, folder) : NULL;
    if (text_is_empty(key)) {
        /* With no home to keep a key in, this account on this system has to do. */
        const char *system = file_read_text(&scratch, "/etc/machine-id");
        system = text_is_empty(system) ? file_read_text(&scratch, "/proc/sys/kernel/random/boot_id")
                                       : system;
        key = text_printf(&scratch, "%s %u", system ? system : random_uid(&scratch),
                          (unsigned)getuid());
    }
    Hash hash = hash_start();
    hash_add_field(&hash, key);
    hash_add_field(&hash, definition_fingerprint(definition).hex);
    return hash_digest(&hash);
}

static void show_definition(Arena *arena, const Definition *definition) {
    context_say("This benchmark came from an import or from another person's notebook:");
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        const StringList *values = &definition->values[setting];
        for (size_t i = 0; i < (setting == SETTING_COMMAND ? 1 : values->count); i++) {
            const char *value = setting == SETTING_COMMAND
                                    ? definition_command_line(arena, definition)
                                    : values->items[i];
            /* Line by line, so that a break in a value cannot hide a second command. */
            StringList lines = text_split(arena, value, '\n');
            EACH (line, &lines) {
                fprintf(stderr, "  %-8s %s\n", settings[setting].name,
                        terminal_harmless(arena, *line));
            }
        }
    }
}

static bool user_agrees(Arena *arena) {
    char answer[16] = "";
    fputs("Run it? [y/N] ", stderr);
    const char *word = fgets(answer, sizeof answer, stdin) ? text_trim(arena, answer) : "";
    return strcasecmp(word, "y") == 0 || strcasecmp(word, "yes") == 0;
}

int consent_require(Context *context, const Definition *definition, Error *error) {
    Notebook *notebook = NULL;
    bool sealed = false;
    TRY(context_notebook(context, &notebook, error));
    TRY(db_has_seal(notebook, seal_of(definition).hex, &sealed, error));
    if (sealed) {
        return 0;
    }
    show_definition(context->arena, definition);
    if (!option_given(context, "yes") &&
        !(isatty(STDIN_FILENO) && isatty(STDERR_FILENO) && user_agrees(context->arena))) {
        error_set(error, ERROR_USAGE, "you have not agreed to run these commands");
        return FAIL_HINT(error, "if you trust them, add --yes");
    }
    /* A notebook that cannot be written only means being asked again. */
    Error ignored;
    consent_record(context, definition, &ignored);
    return 0;
}

int consent_record(Context *context, const Definition *definition, Error *error) {
    Notebook *notebook = NULL;
    TRY(context_notebook(context, &notebook, error));
    return db_add_seal(notebook, seal_of(definition).hex, error);
}
