#include "workspace/scratch.h"

#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "vcs/checkout.h"
#include "workspace/cache.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct Scratch {
    Arena arena;
    BuildKey key;
    Slot slot;
    BuildRecord record;
    Scratch *next_held;
};

static Scratch *held; /* all that this process has acquired and not released */

/* Tells the files that a build wrote from those that were checked out. */
typedef struct {
    Arena *arena;
    const char *root;
    Map tracked;
    Map added; /* to a stamp of each file's size and time */
    StringList *products;
} AccessWatch;

static size_t stamp(const struct stat *status) {
    return (size_t)status->st_mtim.tv_sec * 1000000007U + (size_t)status->st_mtim.tv_nsec * 31U +
           (size_t)status->st_size;
}

static WalkStep note_checked_out(void *context, const WalkEntry *entry, Error *error) {
    (void)error;
    AccessWatch *watch = context;
    if (map_find(&watch->added, entry->relative, NULL)) {
        map_put(watch->arena, &watch->added, entry->relative, stamp(&entry->status));
    } else {
        map_put(watch->arena, &watch->tracked, entry->relative, 0);
    }
    return text_equal(path_name(entry->path), ".git") ? WALK_SKIP : WALK_ON;
}

/* Such a link shares a file of the user's, and is no product. */
static bool links_outside(const AccessWatch *watch, const WalkEntry *entry) {
    SCOPED_ARENA(scratch);
    const char *target = S_ISLNK(entry->status.st_mode) ? path_real(&scratch, entry->path) : NULL;
    return target && !path_inside(watch->root, target);
}

static WalkStep note_product(void *context, const WalkEntry *entry, Error *error) {
    (void)error;
    AccessWatch *watch = context;
    if (text_equal(path_name(entry->path), ".git")) {
        return WALK_SKIP;
    }
    if (S_ISDIR(entry->status.st_mode)) {
        return access(entry->path, R_OK | X_OK) == 0 ? WALK_ON : WALK_SKIP;
    }
    size_t before = 0;
    bool unchanged =
        map_find(&watch->added, entry->relative, &before) && before == stamp(&entry->status);
    if (!unchanged && !map_find(&watch->tracked, entry->relative, NULL) &&
        !links_outside(watch, entry)) {
        LIST_ADD(watch->arena, watch->products, text_copy(watch->arena, entry->relative));
    }
    return WALK_ON;
}

/* The git program leaves a trace. A library that reads HEAD by itself shows in its access time. */
static int run_build(Scratch *scratch, const ScratchRecipe *recipe, Error *error) {
    Arena *arena = &scratch->arena;
    const char *trace = path_join(arena, scratch->slot.folder, "trace");
    const char *head = path_join(arena, scratch->slot.tree, ".git/HEAD");
    StringList environment = scratch_environment(arena);
    LIST_ADD(arena, &environment, text_printf(arena, "GIT_TRACE=%s", trace));
    unlink(trace);
    utimensat(AT_FDCWD, head, (struct timespec[]){{0, 0}, {0, UTIME_OMIT}}, 0);
    TRY(recipe->run_build(recipe->context, scratch->slot.tree, &environment, error));
    struct stat status;
    bool asked_git = unlink(trace) == 0 || stat(head, &status) < 0 || status.st_atim.tv_sec != 0;
    scratch->record.history = asked_git ? scratch->key.history.hex : "";
    return 0;
}

static int build_afresh(Repo *repo, const ScratchRecipe *recipe, Scratch *scratch, Error *error) {
    Arena *arena = &scratch->arena;
    const char *root = scratch->slot.tree;
    StringList added;
    TRY(checkout_create(repo, arena, recipe->code, root, &added, error));
    if (!recipe->build) {
        return 0;
    }
    AccessWatch watch = {arena, root, .products = &scratch->record.products};
    EACH (path, &added) {
        map_put(arena, &watch.added, *path, 0);
    }
    TRY(folder_walk(root, note_checked_out, &watch, error));
    TRY(run_build(scratch, recipe, error));
    TRY(folder_walk(root, note_product, &watch, error));
    TRY(scratch_check(scratch, error));
    slot_save(&scratch->slot, &scratch->record);
    return 0;
}

static bool restore_from(Scratch *scratch, const Slot *source) {
    BuildRecord record;
    bool restored = slot_read_record(source, &scratch->arena, &record) &&
                    (!*record.history || text_equal(record.history, scratch->key.history.hex)) &&
                    slot_restore(source, scratch->slot.tree);
    if (restored) {
        scratch->record = record;
    }
    return restored;
}

/* A copy of another slot's build may point into that slot, so it serves only this process, which
 * holds both, and is never saved. */
static bool restore(Scratch *scratch) {
    bool restored = restore_from(scratch, &scratch->slot);
    for (const Scratch *other = held; other && !restored; other = other->next_held) {
        restored = text_equal(other->key.recipe.hex, scratch->key.recipe.hex) &&
                   restore_from(scratch, &other->slot);
    }
    return restored;
}

static int fill(Repo *repo, const ScratchRecipe *recipe, Scratch *scratch, Error *error) {
    const Code *code = recipe->code;
    if (!vcs_has_commit(repo, code->snapshot) ||
        (code->commit && !text_equal(code->commit, code->snapshot) &&
         !vcs_has_commit(repo, code->commit))) {
        error_set(error, ERROR_USAGE, "this repository does not hold the code %s",
                  code_describe(&scratch->arena, code));
        return FAIL_HINT(error, "fetch it from the clone where it was measured: "
                                "git fetch CLONE 'refs/benchbook/*:refs/benchbook/*'");
    }
    TRY(build_key(repo, recipe, &scratch->key, error));
    TRY(slot_take(&scratch->arena, scratch->key.recipe.hex, &scratch->slot, error));
    int result = recipe->build && scratch->slot.limit > 0 && restore(scratch)
                     ? checkout_set_history(repo, code, scratch->slot.tree, error)
                     : build_afresh(repo, recipe, scratch, error);
    /* Where the folder is gone, that is the cause of whatever else went wrong. */
    TRY(scratch_check(scratch, error));
    return result;
}

int scratch_acquire(Repo *repo, const ScratchRecipe *recipe, Scratch **scratch, Error *error) {
    *scratch = memory_resize(NULL, sizeof **scratch);
    **scratch = (Scratch){.slot.lock = -1};
    if (fill(repo, recipe, *scratch, error) < 0) {
        scratch_release(scratch);
        return -1;
    }
    (*scratch)->next_held = held;
    held = *scratch;
    return 0;
}

void scratch_release(Scratch **scratch) {
    if (!*scratch) {
        return;
    }
    for (Scratch **link = &held; *link; link = &(*link)->next_held) {
        if (*link == *scratch) {
            *link = (*scratch)->next_held;
            break;
        }
    }
    slot_release(&(*scratch)->slot);
    arena_release(&(*scratch)->arena);
    free(*scratch);
    *scratch = NULL;
}

int scratch_check(const Scratch *scratch, Error *error) {
    if (slot_was_deleted(&scratch->slot)) {
        error_set(error, ERROR_SYSTEM, "the cache folder %s was deleted while it was in use",
                  scratch->slot.folder);
        return FAIL_HINT(error, "run the command again; the code will be built afresh");
    }
    return 0;
}

const char *scratch_root(const Scratch *scratch) {
    return scratch->slot.tree;
}

const StringList *scratch_products(const Scratch *scratch) {
    return &scratch->record.products;
}
