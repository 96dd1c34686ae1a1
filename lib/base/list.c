#include "base/list.h"

#include <string.h>

void *list_make_room(Arena *arena, void *items, size_t count, size_t *capacity, size_t size) {
    if (count < *capacity) {
        return items;
    }
    size_t old_capacity = *capacity;
    *capacity = count < 2 ? 4 : count * 2;
    if (old_capacity > 0) {
        return arena_grow(arena, items, old_capacity, *capacity, size);
    }
    void *owned = arena_alloc(arena, *capacity, size);
    return count > 0 ? memcpy(owned, items, count * size) : owned;
}
