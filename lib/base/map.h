/* From strings to indexes, in an arena. A zeroed Map is empty. Keys are copied. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include "base/list.h"

#include <stdbool.h>

typedef struct MapSlot MapSlot;

typedef struct {
    MapSlot *slots;
    size_t count;
    size_t capacity;
} Map;

bool map_search_slots(const Map *map, const char *key, size_t *value);

/* `value` may be NULL, to use the map as a set. Inline, so that the analyzer knows that an empty
 * map finds no index into an empty list. */
static inline bool map_find(const Map *map, const char *key, size_t *value) {
    return map->count > 0 && map_search_slots(map, key, value);
}

void map_put(Arena *arena, Map *map, const char *key, size_t value);

uint64_t map_hash(const char *key);
/* The strings as a set. */
Map map_of(Arena *arena, const StringList *keys);

#endif
