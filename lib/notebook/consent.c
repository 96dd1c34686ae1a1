#include "notebook/consent.h"

#include "base/file.h"
#include "base/path.h"
#include "base/random.h"
#include "db/benchmarks.h"

#include <string.h>
#include <unistd.h>

/* Whoever links the file first wins, so processes that start together agree on one key. */
static const char *stored_key(Arena *arena, const char *folder) {
    const char *path = path_join(arena, folder, "key");
    if (!file_exists(path)) {
        const char *key = random_uid(arena);
        const char *draft = text_printf(arena, "%s.%.8s", path, random_uid(arena));
        if (folder_create(folder, IGNORED_ERROR) == 0 &&
            file_write(draft, key, strlen(key), 0600, IGNORED_ERROR) == 0) {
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

int consent_require(Project *project, const Definition *definition, Error *error) {
    bool sealed = false;
    TRY(db_has_seal(project->notebook, seal_of(definition).hex, &sealed, error));
    if (sealed) {
        return 0;
    }
    if (!project->user.agrees || !project->user.agrees(project->user.context, definition)) {
        error_set(error, ERROR_USAGE, "you have not agreed to run these commands");
        return FAIL_HINT(error, "if you trust them, add --yes");
    }
    /* A notebook that cannot be written only means being asked again. */
    consent_record(project, definition, IGNORED_ERROR);
    return 0;
}

int consent_record(Project *project, const Definition *definition, Error *error) {
    return db_add_seal(project->notebook, seal_of(definition).hex, error);
}
