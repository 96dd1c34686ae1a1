#include "workspace/cache.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/process.h"
#include "base/quantity.h"
#include "base/random.h"
#include "base/text.h"
#include "vcs/git_call.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define DEFAULT_LIMIT "5GiB"

enum {
    SLOT_COUNT = 100,
    MOST_RECORD_BYTES = 256 << 20,
};

/* The fields of a record, each ended by a NUL. */
enum {
    FIELD_BYTES,
    FIELD_LISTING,
    FIELD_HISTORY,
    FIELD_FIRST_PRODUCT,
};

static int read_limit(double *limit, Error *error) {
    const char *text = getenv("BENCHBOOK_CACHE_LIMIT");
    const char *unit = quantity_scan(text_is_empty(text) ? DEFAULT_LIMIT : text, limit);
    double scale = !unit ? 0 : *unit ? quantity_size_unit(unit + strspn(unit, " ")) : 1;
    if (scale == 0 || *limit < 0) {
        error_set(error, ERROR_USAGE, "BENCHBOOK_CACHE_LIMIT: '%s' is not a size", text);
        return FAIL_HINT(error, "give one such as 500MB or 10GiB, or 0 to keep no builds");
    }
    *limit *= scale;
    return 0;
}

/* NULL when programs cannot be written and run there. */
static const char *usable_cache(Arena *arena) {
    const char *own = path_cache_folder(arena);
    const char *folder = own ? path_join(arena, own, "builds") : NULL;
    Error ignored;
    struct statvfs volume;
    if (!folder || folder_create(folder, &ignored) < 0 || chmod(folder, 0700) < 0 ||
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

static bool remove_part(const Slot *slot, const char *name) {
    SCOPED_ARENA(scratch);
    Error ignored;
    return folder_remove(path_join(&scratch, slot->folder, name), &ignored) == 0;
}

/* The tree, and whatever a build or a command wrote beside it. */
static StringList list_leftovers(Arena *arena, const Slot *slot) {
    StringList names = {0};
    StringList leftovers = {0};
    Error ignored;
    folder_list(arena, slot->folder, &names, &ignored);
    EACH (name, &names) {
        if (!text_is_one_of(*name, WORDS("lock", "pristine", "record"))) {
            LIST_ADD(arena, &leftovers, *name);
        }
    }
    return leftovers;
}

static bool remove_leftovers(const Slot *slot) {
    SCOPED_ARENA(scratch);
    StringList leftovers = list_leftovers(&scratch, slot);
    bool removed = true;
    EACH (name, &leftovers) {
        removed = remove_part(slot, *name) && removed;
    }
    return removed;
}

int slot_take(Arena *arena, const char *key, Slot *slot, Error *error) {
    *slot = (Slot){.lock = -1};
    TRY(read_limit(&slot->limit, error));
    slot->cache = usable_cache(arena);
    for (int i = 0; slot->cache && slot->lock < 0 && i < SLOT_COUNT; i++) {
        slot->folder = text_printf(arena, "%s/%.24s-%02d", slot->cache, key, i);
        mkdir(slot->folder, 0700);
        slot->lock = lock_folder(slot->folder);
        if (slot->lock >= 0 && !remove_leftovers(slot)) {
            fd_close(&slot->lock);
        }
    }
    if (slot->lock < 0) {
        slot->cache = NULL;
        slot->lock = folder_create_temporary(arena, &slot->folder, error) < 0
                         ? -1
                         : lock_folder(slot->folder);
    }
    if (slot->lock < 0) {
        error_set_errno(error, "cannot make a folder to build in, in the cache or in %s",
                        path_temporary_folder());
        return FAIL_HINT(error, "set XDG_CACHE_HOME to a folder that you can write to");
    }
    slot->tree = path_join(arena, slot->folder, "tree");
    futimens(slot->lock, NULL); /* the time of last use */
    return 0;
}

bool slot_was_deleted(const Slot *slot) {
    return !lock_is_at(slot->lock, slot->folder);
}

static StringList read_fields(Arena *arena, const char *folder) {
    SCOPED_BUFFER(contents);
    Error ignored;
    if (file_read(path_join(arena, folder, "record"), MOST_RECORD_BYTES, &contents, &ignored) < 0) {
        return (StringList){0};
    }
    StringList fields = records_split(arena, &contents);
    return fields.count >= FIELD_FIRST_PRODUCT ? fields : (StringList){0};
}

bool slot_read_record(const Slot *slot, Arena *arena, BuildRecord *record) {
    StringList fields = read_fields(arena, slot->folder);
    if (fields.count > 0) {
        *record =
            (BuildRecord){fields.items[FIELD_HISTORY],
                          {fields.items + FIELD_FIRST_PRODUCT, fields.count - FIELD_FIRST_PRODUCT}};
    }
    return fields.count > 0;
}

/* Enough of a tree to notice what a power cut or a cache cleaner did to its copy. */
typedef struct {
    Hash listing;
    double bytes;
} Inventory;

static WalkStep count_entry(void *context, const WalkEntry *entry, Error *error) {
    (void)error;
    Inventory *inventory = context;
    const struct stat *status = &entry->status;
    hash_add_field(&inventory->listing, entry->relative);
    hash_add(&inventory->listing, &status->st_mode, sizeof status->st_mode);
    if (S_ISREG(status->st_mode)) {
        hash_add(&inventory->listing, &status->st_size, sizeof status->st_size);
        hash_add(&inventory->listing, &status->st_mtim.tv_sec, sizeof status->st_mtim.tv_sec);
    }
    inventory->bytes += (double)status->st_blocks * 512;
    return WALK_ON;
}

static bool take_inventory(const char *tree, Inventory *inventory) {
    Error ignored;
    *inventory = (Inventory){hash_start()};
    return folder_walk(tree, count_entry, inventory, &ignored) == 0;
}

/* cp keeps times, modes, holes and both kinds of link. */
static bool copy_tree(const char *from, const char *to) {
    Error ignored;
    int status = 0;
    Process cp = {.argv = WORDS("cp", "-a", "--reflink=auto", from, to)};
    bool copied = process_run(&cp, &status, &ignored) == 0 && status == 0;
    if (!copied) {
        folder_remove(to, &ignored);
    }
    return copied;
}

void slot_save(const Slot *slot, const BuildRecord *record) {
    SCOPED_ARENA(scratch);
    Inventory inventory;
    bool built_outside_tree = list_leftovers(&scratch, slot).count > 1;
    if (built_outside_tree || !remove_part(slot, "record") || !remove_part(slot, "pristine") ||
        !take_inventory(slot->tree, &inventory) || inventory.bytes > slot->limit ||
        !copy_tree(slot->tree, path_join(&scratch, slot->folder, "pristine"))) {
        return;
    }
    SCOPED_BUFFER(fields);
    buffer_add_record(&fields, text_printf(&scratch, "%.0f", inventory.bytes));
    buffer_add_record(&fields, hash_digest(&inventory.listing).hex);
    buffer_add_record(&fields, record->history);
    EACH (product, &record->products) {
        buffer_add_record(&fields, *product);
    }
    Error ignored;
    file_write(path_join(&scratch, slot->folder, "record"), fields.data, fields.length, 0600,
               &ignored);
}

bool slot_restore(const Slot *slot, const char *tree) {
    SCOPED_ARENA(scratch);
    StringList fields = read_fields(&scratch, slot->folder);
    const char *pristine = path_join(&scratch, slot->folder, "pristine");
    Inventory inventory;
    return fields.count > 0 && take_inventory(pristine, &inventory) &&
           text_equal(hash_digest(&inventory.listing).hex, fields.items[FIELD_LISTING]) &&
           copy_tree(pristine, tree);
}

typedef struct {
    const char *folder;
    double used_at;
    double bytes; /* below zero for an entry that holds no build */
} CacheEntry;

static CacheEntry read_entry(Arena *arena, const char *folder) {
    CacheEntry entry = {folder, .bytes = -1};
    struct stat lock;
    if (stat(path_join(arena, folder, "lock"), &lock) == 0) {
        entry.used_at = timespec_seconds(lock.st_mtim);
    }
    char start[32] = "";
    SCOPED_FD int record = open(path_join(arena, folder, "record"), O_RDONLY | O_CLOEXEC);
    if (record >= 0 && !text_starts_with(path_name(folder), "evicted-") &&
        fd_read(record, start, sizeof start - 1) > 0) {
        entry.bytes = strtod(start, NULL);
    }
    return entry;
}

static int newest_first(const void *left, const void *right) {
    double gap = ((const CacheEntry *)right)->used_at - ((const CacheEntry *)left)->used_at;
    return (gap > 0) - (gap < 0);
}

/* It is renamed first, so that nobody takes the slot while it is half removed. */
static void evict(const char *cache, const char *folder) {
    SCOPED_ARENA(scratch);
    SCOPED_FD int lock = lock_folder(folder);
    const char *aside = text_printf(&scratch, "%s/evicted-%s", cache, random_uid(&scratch));
    Error ignored;
    if (lock >= 0 && rename(folder, aside) == 0) {
        folder_remove(aside, &ignored);
    }
}

static void trim(const char *cache, double limit) {
    SCOPED_ARENA(scratch);
    StringList names;
    Error ignored;
    if (folder_list(&scratch, cache, &names, &ignored) < 0) {
        return;
    }
    CacheEntry *entries = NEW_ARRAY(&scratch, CacheEntry, names.count + 1);
    for (size_t i = 0; i < names.count; i++) {
        entries[i] = read_entry(&scratch, path_join(&scratch, cache, names.items[i]));
    }
    qsort(entries, names.count, sizeof *entries, newest_first);
    double total = 0;
    for (size_t i = 0; i < names.count; i++) {
        total += entries[i].bytes > 0 ? entries[i].bytes : 0;
        /* A tree in a slot that nobody holds was left by a crash, and is in nobody's count. */
        if (entries[i].bytes < 0 || total > limit ||
            file_exists(path_join(&scratch, entries[i].folder, "tree"))) {
            evict(cache, entries[i].folder);
        }
    }
}

void slot_release(Slot *slot) {
    if (slot->lock >= 0 && !slot_was_deleted(slot)) {
        (void)(slot->cache ? remove_leftovers(slot) : remove_part(slot, "."));
    }
    fd_close(&slot->lock);
    if (slot->cache) {
        trim(slot->cache, slot->limit);
    }
}
