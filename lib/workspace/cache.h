/* The folders in which code is checked out and built.
 *
 *   builds/KEY-SLOT/lock      held with flock by the one user of the slot
 *   builds/KEY-SLOT/tree      the checkout, while it is in use
 *   builds/KEY-SLOT/pristine  a copy of it, as the build left it
 *   builds/KEY-SLOT/record    describes the copy; written last, so a crash leaves no half entry
 *
 * Builds embed their paths, so a copy is restored to the slot in which it was built. */
#ifndef WORKSPACE_CACHE_H
#define WORKSPACE_CACHE_H

#include "base/error.h"
#include "base/list.h"

#include <stdbool.h>

typedef struct {
    const char *folder;
    const char *tree;
    const char *cache; /* NULL for a temporary folder, which goes when the slot is released */
    double limit;      /* bytes, for the whole cache */
    int lock;
} Slot;

typedef struct {
    const char *history; /* "" for a build that did not ask git */
    StringList products;
} BuildRecord;

/* The first slot of this key that is free, with no tree in it. */
int slot_take(Arena *arena, const char *key, Slot *slot, Error *error);
/* Also drops the least recently used entries that no longer fit. */
void slot_release(Slot *slot);
bool slot_was_deleted(const Slot *slot);

/* False when the slot holds no build. */
bool slot_read_record(const Slot *slot, Arena *arena, BuildRecord *record);
/* Keeps a copy of the tree. Failing to is no error: the build will just be run again. */
void slot_save(const Slot *slot, const BuildRecord *record);
/* Copies the saved build to `tree`. False, with nothing left there, when it is damaged. */
bool slot_restore(const Slot *slot, const char *tree);

#endif
