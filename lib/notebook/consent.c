#include "notebook/consent.h"

#include "base/file.h"
#include "base/path.h"
#include "base/random.h"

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

static const char *user_key(Arena *arena) {
    const char *folder = path_state_folder(arena);
    const char *key = folder ? stored_key(arena, folder) : NULL;
    if (!text_is_empty(key)) {
        return key;
    }
    /* With no home to keep a key in, this account on this system has to do. */
    const char *system = file_read_text(arena, "/etc/machine-id");
    system =
        text_is_empty(system) ? file_read_text(arena, "/proc/sys/kernel/random/boot_id") : system;
    return text_printf(arena, "%s %u", system ? system : random_uid(arena), (unsigned)getuid());
}

/* What every seal of this user's input sets starts with. Definitions' seals have no such mark. */
static const char *user_mark(Arena *arena, const char *key) {
    Hash hash = hash_start();
    hash_add_field(&hash, key);
    return text_printf(arena, "%.16s:", hash_digest(&hash).hex);
}

/* Of a definition; of a set, for any definition; or of a set for one definition. */
static const char *seal_of(Arena *arena, const char *key, const Definition *definition,
                           const InputSet *set) {
    Hash hash = hash_start();
    hash_add_field(&hash, key);
    hash_add_field(&hash, definition ? definition_fingerprint(definition).hex : NULL);
    if (!set) {
        return text_copy(arena, hash_digest(&hash).hex);
    }
    EACH (file, &set->files) {
        hash_add_field(&hash, file->name);
        hash_add_field(&hash, file->path);
    }
    return text_printf(arena, "%s%s", user_mark(arena, key), hash_digest(&hash).hex);
}

typedef struct {
    Arena *arena;
    const char *key;
    StringList all;
    Map present;
} Seals;

static int load_seals(Project *project, Arena *arena, Seals *seals, Error *error) {
    *seals = (Seals){arena, user_key(arena)};
    TRY(db_list_seals(project->notebook, arena, &seals->all, error));
    seals->present = map_of(arena, &seals->all);
    return 0;
}

static bool is_sealed(const Seals *seals, const Definition *definition, const InputSet *set) {
    return map_find(&seals->present, seal_of(seals->arena, seals->key, definition, set), NULL);
}

/* Whether nobody else has typed or agreed to anything in this notebook. */
static int is_only_user(Project *project, const Seals *seals, bool *is_only, Error *error) {
    DefinitionList definitions;
    TRY(db_list_definitions(project->notebook, seals->arena, false, &definitions, error));
    Map own = {0};
    EACH (definition, &definitions) {
        map_put(seals->arena, &own, seal_of(seals->arena, seals->key, definition, NULL), 0);
    }
    const char *mark = user_mark(seals->arena, seals->key);
    *is_only = true;
    EACH (seal, &seals->all) {
        *is_only = *is_only && (text_starts_with(*seal, mark) || map_find(&own, *seal, NULL));
    }
    return 0;
}

/* Release 1 sealed no sets, but a definition's seal will do while the set has had no other files.
 */
static bool has_run_on(const Seals *seals, const Definition *definition, const InputSet *set) {
    return definition && text_equal(definition_get(definition, SETTING_INPUTS), set->name) &&
           (is_sealed(seals, definition, set) ||
            (!set->has_changed && is_sealed(seals, definition, NULL)));
}

/* NULL when the definition names none, or none that exists, which is for its plan to refuse. */
static int find_set(Project *project, Arena *arena, const Definition *definition,
                    const InputSet **found, Error *error) {
    const char *name = definition_get(definition, SETTING_INPUTS);
    InputSetList sets = {0};
    if (name) {
        TRY(db_list_input_sets(project->notebook, arena, &sets, error));
    }
    *found = NULL;
    EACH (set, &sets) {
        *found = text_equal(set->name, name) ? set : *found;
    }
    return 0;
}

/* The user sees the set's files as the inputs that they will be. */
static bool user_agrees(Project *project, const Definition *definition, const InputSet *set) {
    SCOPED_ARENA(scratch);
    Definition shown = *definition;
    shown.values[SETTING_INPUT].capacity = 0; /* so that adding copies them */
    for (size_t i = 0; set && i < set->files.count; i++) {
        const FileRecord *file = &set->files.items[i];
        LIST_ADD(&scratch, &shown.values[SETTING_INPUT],
                 text_equal(file->name, file->path)
                     ? file->path
                     : text_printf(&scratch, "%s=%s", file->name, file->path));
    }
    return project->user.agrees && project->user.agrees(project->user.context, &shown);
}

int consent_require_amended(Project *project, const Definition *former,
                            const Definition *definition, bool is_trusted, Error *error) {
    SCOPED_ARENA(scratch);
    const InputSet *set = NULL;
    TRY(find_set(project, &scratch, definition, &set, error));
    if (is_trusted && !set) {
        return 0;
    }
    Seals seals;
    TRY(load_seals(project, &scratch, &seals, error));
    is_trusted = is_trusted || is_sealed(&seals, definition, NULL) ||
                 (former && is_sealed(&seals, former, NULL));
    bool is_own_set = !set || is_sealed(&seals, NULL, set);
    bool knows_set =
        is_own_set || has_run_on(&seals, definition, set) || has_run_on(&seals, former, set);
    if (!knows_set && set->is_defined_here) {
        TRY(is_only_user(project, &seals, &knows_set, error));
    }
    /* A notebook that cannot be written only means being asked again. */
    if (!is_trusted || !knows_set) {
        if (!user_agrees(project, definition, set)) {
            error_set(error, ERROR_USAGE, "you have not agreed to run these commands%s",
                      is_trusted ? " on these inputs" : "");
            return FAIL_HINT(error, "if you trust them, add --yes");
        }
        consent_record(project, definition, IGNORED_ERROR);
    }
    if (!is_own_set && !is_sealed(&seals, definition, set)) {
        db_add_seal(project->notebook, seal_of(&scratch, seals.key, definition, set),
                    IGNORED_ERROR);
    }
    return 0;
}

int consent_require(Project *project, const Definition *definition, Error *error) {
    return consent_require_amended(project, NULL, definition, false, error);
}

static const char *seal_of_edits(const Seals *seals, const ForeignEdits *edits) {
    Hash hash = hash_start();
    hash_add_field(&hash, seals->key);
    hash_add_field(&hash, "tree");
    hash_add_field(&hash, edits->tree);
    return text_printf(seals->arena, "%s%s", user_mark(seals->arena, seals->key),
                       hash_digest(&hash).hex);
}

/* False the second time, so that nothing is shown twice. */
static bool is_new_seal(Seals *seals, const char *seal, StringList *needed) {
    if (map_find(&seals->present, seal, NULL)) {
        return false;
    }
    map_put(seals->arena, &seals->present, seal, 0);
    LIST_ADD(seals->arena, needed, seal);
    return true;
}

int consent_require_offer(Project *project, const Offer *offer, Error *error) {
    SCOPED_ARENA(scratch);
    Seals seals;
    TRY(load_seals(project, &scratch, &seals, error));
    Offer unseen = {0};
    StringList needed = {0};
    EACH (definition, &offer->definitions) {
        if (is_new_seal(&seals, seal_of(&scratch, seals.key, definition, NULL), &needed)) {
            LIST_ADD(&scratch, &unseen.definitions, *definition);
        }
    }
    EACH (edits, &offer->edits) {
        if (is_new_seal(&seals, seal_of_edits(&seals, edits), &needed)) {
            LIST_ADD(&scratch, &unseen.edits, *edits);
        }
    }
    const User *user = &project->user;
    if (needed.count > 0 &&
        !(user->agrees_to_offer && user->agrees_to_offer(user->context, &unseen))) {
        error_set(error, ERROR_USAGE, "you have not agreed to run %s",
                  unseen.edits.count > 0 ? "this code" : "these commands");
        return FAIL_HINT(error, "if you trust what is shown, add --yes");
    }
    EACH (seal, &needed) {
        db_add_seal(project->notebook, *seal, IGNORED_ERROR);
    }
    EACH (definition, &offer->definitions) {
        TRY(consent_require_amended(project, NULL, definition, true, error));
    }
    return 0;
}

int consent_record(Project *project, const Definition *definition, Error *error) {
    SCOPED_ARENA(scratch);
    return db_add_seal(project->notebook, seal_of(&scratch, user_key(&scratch), definition, NULL),
                       error);
}

int consent_record_inputs(Project *project, const InputSet *set, Error *error) {
    SCOPED_ARENA(scratch);
    return db_add_seal(project->notebook, seal_of(&scratch, user_key(&scratch), NULL, set), error);
}
