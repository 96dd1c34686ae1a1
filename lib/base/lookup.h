/* Finds the items of a list by their keys, for 8 to 16 bytes an item: where a Map would copy
 * millions of keys. A zeroed ListLookup is empty. The list has fewer than 2^32 items. */
#ifndef BASE_LOOKUP_H
#define BASE_LOOKUP_H

#include "base/list.h"

#include <stdbool.h>

typedef struct {
    uint64_t (*hash)(const void *item);
    bool (*same)(const void *left, const void *right);
} LookupKey;

typedef struct {
    uint32_t *slots; /* each a place in the list, from 1 */
    size_t count;
    size_t capacity;
} ListLookup;

size_t lookup_place(Arena *arena, ListLookup *lookup, LookupKey key, const void *items,
                    size_t count, size_t size, const void *wanted);
/* The place of the item that is the same as `*wanted`. Without one it gives the list's count, and
 * the caller appends it. Items may also have been removed from the list since the last call. */
#define LOOKUP(arena, lookup, key, list, wanted)                                                   \
    lookup_place((arena), (lookup), (key), (list)->items, (list)->count, sizeof *(list)->items,    \
                 (wanted))

uint64_t lookup_hash_pair(uint64_t first, uint64_t second);

#endif
