#include "workspace/slot.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/quantity.h"
#include "base/random.h"
#include "base/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    SLOT_COUNT = 1000
};

static const double default_limit = 5.0 * (1 << 30);

typedef struct {
    const char *folder;
    double used_at;
    double bytes; /* below zero for a slot that holds nothing known */
    const char *code;
} SlotSummary;

typedef LIST(SlotSummary) SlotSummaryList;

int cache_limit(double *limit, Error *error) {
    const char *text = getenv("BENCHBOOK_CACHE_LIMIT");
    *limit = default_limit;
    if (text_is_empty(text)) {
        return 0;
    }
    const char *unit = quantity_scan(text, limit);
    double scale = !unit ? 0 : *unit ? quantity_size_unit(unit + strspn(unit, " ")) : 1;
    if (scale == 0 || *limit < 0) {
        error_set(error, ERROR_USAGE, "BENCHBOOK_CACHE_LIMIT: '%s' is not a size", text);
        return FAIL_HINT(error, "give one such as 500MB or 10GiB, or 0 to keep no builds");
    }
    *limit *= scale;
    return 0;
}

double cache_room(double limit) {
    return limit > 0 ? limit : default_limit;
}

/* NULL when programs cannot be written and run there. */
static const char *usable_cache(Arena *arena) {
    const char *own = path_cache_folder(arena);
    const char *folder = own ? path_join(arena, own, "builds") : NULL;
    struct statvfs volume;
    if (!folder || folder_create(folder, IGNORED_ERROR) < 0 || chmod(folder, 0700) < 0 ||
        statvfs(folder, &volume) < 0 || (volume.f_flag & ST_NOEXEC)) {
        return NULL;
    }
    return path_real(arena, folder);
}

static bool lock_is_at(int lock, const char *folder) {
    SCOPED_ARENA(scratch);
    struct stat held;
    struct stat named;
    return fstat(lock, &held) == 0 && stat(path_join(&scratch, folder, "lock"), &named) == 0 &&
           held.st_ino == named.st_ino && held.st_dev == named.st_dev;
}

/* -1 when another holds it, or has just evicted it. */
static int lock_folder(const char *folder) {
    SCOPED_ARENA(scratch);
    int lock = open(path_join(&scratch, folder, "lock"), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock >= 0 && (flock(lock, LOCK_EX | LOCK_NB) < 0 || !lock_is_at(lock, folder))) {
        fd_close(&lock);
    }
    return lock;
}

/* Whatever a build or a command wrote beside the copy. */
static bool remove_litter(const char *folder) {
    static const char *const own[] = {"lock", "tree", "record", "summary", "links", NULL};
    SCOPED_ARENA(scratch);
    StringList names = {0};
    bool removed = folder_list(&scratch, folder, &names, IGNORED_ERROR) == 0;
    EACH (name, &names) {
        if (!text_is_one_of(*name, own)) {
            removed &= folder_remove(path_join(&scratch, folder, *name), IGNORED_ERROR) == 0;
        }
    }
    return removed;
}

static int oldest_first(const void *left, const void *right) {
    double gap = ((const SlotSummary *)left)->used_at - ((const SlotSummary *)right)->used_at;
    return (gap > 0) - (gap < 0);
}

static SlotSummaryList list_slots(Arena *arena, const char *cache, const char *prefix) {
    SlotSummaryList slots = {0};
    StringList names = {0};
    if (cache) {
        folder_list(arena, cache, &names, IGNORED_ERROR);
    }
    EACH (name, &names) {
        if (!text_starts_with(*name, prefix)) {
            continue;
        }
        SlotSummary slot = {path_join(arena, cache, *name), .bytes = -1};
        const char *summary = path_join(arena, slot.folder, "summary");
        const char *text = file_read_text(arena, summary);
        if (!text_is_empty(text) && !text_starts_with(*name, "evicted-")) {
            char *rest = NULL;
            slot.bytes = strtod(text, &rest);
            slot.code = text_after(rest, " ");
            slot.used_at = file_modified_at(summary);
        }
        LIST_ADD(arena, &slots, slot);
    }
    if (slots.count > 0) {
        qsort(slots.items, slots.count, sizeof *slots.items, oldest_first);
    }
    return slots;
}

static bool occupy(Arena *arena, const char *folder, Slot *slot) {
    int lock = lock_folder(folder);
    const char *tree = path_join(arena, folder, "tree");
    if (lock < 0 || !remove_litter(folder) ||
        (slot->limit == 0 && folder_remove(tree, IGNORED_ERROR) < 0) ||
        folder_create(tree, IGNORED_ERROR) < 0 ||
        folder_create(path_join(arena, folder, "origin"), IGNORED_ERROR) < 0) {
        fd_close(&lock);
        return false;
    }
    *slot = (Slot){folder, tree, slot->cache, slot->limit, lock};
    return true;
}

bool slot_take_holding(Arena *arena, const char *key, const char *code, double limit, Slot *slot) {
    *slot = (Slot){.cache = usable_cache(arena), .limit = limit};
    SlotSummaryList slots = list_slots(arena, slot->cache, key);
    EACH (each, &slots) {
        if ((!code || text_equal(each->code, code)) && occupy(arena, each->folder, slot)) {
            return true;
        }
    }
    return false;
}

int slot_take(Arena *arena, const char *key, double limit, Slot *slot, Error *error) {
    if (slot_take_holding(arena, key, NULL, limit, slot)) {
        return 0;
    }
    for (int i = 0; slot->cache && i < SLOT_COUNT; i++) {
        const char *folder = text_printf(arena, "%s/%s-%03d", slot->cache, key, i);
        if (mkdir(folder, 0700) == 0 && occupy(arena, folder, slot)) {
            return 0;
        }
    }
    const char *folder = NULL;
    slot->cache = NULL;
    if (folder_create_temporary(arena, &folder, error) < 0 || !occupy(arena, folder, slot)) {
        error_set_errno(error, "cannot make a folder to build in, in the cache or in %s",
                        path_temporary_folder());
        return FAIL_HINT(error, "set XDG_CACHE_HOME to a folder that you can write to");
    }
    return 0;
}

void slot_summarise(const Slot *slot, const char *code, double bytes) {
    SCOPED_ARENA(scratch);
    const char *text = text_printf(&scratch, "%.0f %s\n", bytes, code);
    Error ignored; /* without one, the slot is merely not kept */
    file_write(path_join(&scratch, slot->folder, "summary"), text, strlen(text), 0600, &ignored);
}

int slot_check(const Slot *slot, Error *error) {
    if (!lock_is_at(slot->lock, slot->folder)) {
        error_set(error, ERROR_SYSTEM, "the cache folder %s was deleted while it was in use",
                  slot->folder);
        return FAIL_HINT(error, "run the command again; the code will be built afresh");
    }
    return 0;
}

/* It is renamed first, so that nobody takes the slot while it is half removed. */
static void evict(const char *cache, const char *folder) {
    SCOPED_ARENA(scratch);
    SCOPED_FD int lock = lock_folder(folder);
    const char *aside = text_printf(&scratch, "%s/evicted-%s", cache, random_uid(&scratch));
    if (lock >= 0 && rename(folder, aside) == 0) {
        folder_remove(aside, IGNORED_ERROR);
    }
}

static void trim(const char *cache, double limit) {
    SCOPED_ARENA(scratch);
    SlotSummaryList slots = list_slots(&scratch, cache, "");
    double total = 0;
    for (size_t i = slots.count; i-- > 0;) {
        const SlotSummary *slot = &slots.items[i];
        if (slot->bytes < 0 || limit == 0 || total + slot->bytes > limit) {
            evict(cache, slot->folder);
        } else {
            total += slot->bytes;
        }
    }
}

void slot_release(Slot *slot) {
    if (!slot->folder) {
        return;
    }
    if (!slot->cache) {
        folder_remove(slot->folder, IGNORED_ERROR);
    } else if (lock_is_at(slot->lock, slot->folder)) {
        remove_litter(slot->folder);
    }
    fd_close(&slot->lock);
    if (slot->cache) {
        trim(slot->cache, slot->limit);
    }
    slot->folder = NULL;
}
