/* The folders of the cache in which sides are kept. All have paths of one length.
 *
 *   builds/KEY-NN/lock     held with flock by the one user of the slot
 *   builds/KEY-NN/tree     the copy
 *   builds/KEY-NN/record   what is known of it (build_record.h)
 *   builds/KEY-NN/summary  its size and its code, for choosing and evicting slots
 *   builds/KEY-NN/links    under --layouts, how its programs were linked (links.h)
 *   builds/KEY-NN/origin   empty; a mounted side sees the work tree there */
#ifndef WORKSPACE_SLOT_H
#define WORKSPACE_SLOT_H

#include "base/error.h"
#include "base/list.h"

#include <stdbool.h>

typedef struct {
    const char *folder; /* NULL until one is taken */
    const char *tree;
    const char *cache; /* NULL for a temporary folder, which goes when the slot is released */
    double limit;      /* bytes, for the whole cache */
    int lock;
} Slot;

/* BENCHBOOK_CACHE_LIMIT, in bytes. */
int cache_limit(double *limit, Error *error);
/* What the copies of one session may take together. A cache that keeps nothing still lends room. */
double cache_room(double limit);

/* The free slot of this key that last held the tree `code`, if there is one. */
bool slot_take_holding(Arena *arena, const char *key, const char *code, double limit, Slot *slot);
/* The free slot of this key that was used longest ago, or a new one. */
int slot_take(Arena *arena, const char *key, double limit, Slot *slot, Error *error);
void slot_summarise(const Slot *slot, const char *code, double bytes);
/* Fails when the folder was deleted while it was held: what was measured there is not to be
 * trusted. */
int slot_check(const Slot *slot, Error *error);
/* Also drops the least recently used slots that no longer fit. */
void slot_release(Slot *slot);

#endif
