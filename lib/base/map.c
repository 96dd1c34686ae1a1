#include "base/map.h"

#include "base/text.h"

#include <string.h>

struct MapSlot {
    const char *key;
    uint64_t hash;
    size_t value;
};

/* FNV-1a, folded because only the low bits pick a slot. */
uint64_t map_hash(const char *key) {
    uint64_t hash = 0xcbf29ce484222325U;
    /* Keys such as SQL statements are long, so most of one is taken a word at a time. */
    for (size_t left = strlen(key); left >= sizeof hash; left -= sizeof hash, key += sizeof hash) {
        uint64_t word;
        memcpy(&word, key, sizeof word);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    for (; *key; key++) {
        hash = (hash ^ (unsigned char)*key) * 0x100000001b3U;
    }
    return hash ^ (hash >> 32);
}

static MapSlot *slot_for(const Map *map, const char *key, uint64_t hash) {
    for (size_t i = hash;; i++) {
        MapSlot *slot = &map->slots[i & (map->capacity - 1)];
        if (!slot->key || (slot->hash == hash && strcmp(slot->key, key) == 0)) {
            return slot;
        }
    }
}

bool map_search_slots(const Map *map, const char *key, size_t *value) {
    const MapSlot *slot = slot_for(map, key, map_hash(key));
    if (slot->key && value) {
        *value = slot->value;
    }
    return slot->key != NULL;
}

static void enlarge(Arena *arena, Map *map) {
    Map larger = {.count = map->count, .capacity = map->capacity > 0 ? map->capacity * 2 : 16};
    larger.slots = NEW_ARRAY(arena, MapSlot, larger.capacity);
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].key) {
            *slot_for(&larger, map->slots[i].key, map->slots[i].hash) = map->slots[i];
        }
    }
    *map = larger;
}

void map_put(Arena *arena, Map *map, const char *key, size_t value) {
    if (map->count * 2 >= map->capacity) {
        enlarge(arena, map);
    }
    uint64_t hash = map_hash(key);
    MapSlot *slot = slot_for(map, key, hash);
    if (!slot->key) {
        *slot = (MapSlot){.key = text_copy(arena, key), .hash = hash};
        map->count++;
    }
    slot->value = value;
}

Map map_of(Arena *arena, const StringList *keys) {
    Map set = {0};
    EACH (key, keys) {
        map_put(arena, &set, *key, 0);
    }
    return set;
}
