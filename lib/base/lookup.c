#include "base/lookup.h"

#include "base/random.h"

#include <string.h>

uint64_t lookup_hash_pair(uint64_t first, uint64_t second) {
    return random_next(&(Random){first ^ (second << 32 | second >> 32)});
}

static void refill(Arena *arena, ListLookup *lookup, LookupKey key, const char *items, size_t count,
                   size_t size) {
    size_t capacity = lookup->capacity > 0 ? lookup->capacity : 16;
    while (count * 2 >= capacity) {
        capacity *= 2;
    }
    uint32_t *slots = arena_grow(arena, lookup->slots, lookup->capacity, capacity, sizeof *slots);
    memset(slots, 0, capacity * sizeof *slots);
    for (size_t place = 0; place < count; place++) {
        size_t at = key.hash(items + place * size);
        while (slots[at & (capacity - 1)]) {
            at++;
        }
        slots[at & (capacity - 1)] = (uint32_t)place + 1;
    }
    *lookup = (ListLookup){slots, count, capacity};
}

size_t lookup_place(Arena *arena, ListLookup *lookup, LookupKey key, const void *items,
                    size_t count, size_t size, const void *wanted) {
    if (lookup->count != count || count * 2 >= lookup->capacity) {
        refill(arena, lookup, key, items, count, size);
    }
    for (size_t at = key.hash(wanted);; at++) {
        uint32_t *slot = &lookup->slots[at & (lookup->capacity - 1)];
        if (*slot == 0) {
            *slot = (uint32_t)++lookup->count;
            return count;
        }
        if (key.same((const char *)items + (*slot - 1) * size, wanted)) {
            return *slot - 1;
        }
    }
}
