/* Memory that is released all at once. Allocation never returns NULL: when memory runs out the
 * program ends with a message and status 4. Under ASan every allocation is a block of its own,
 * so overruns are caught. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stddef.h>

typedef struct ArenaBlock ArenaBlock;

/* A zeroed Arena is empty and ready. It must not be copied or moved once used. */
typedef struct {
    ArenaBlock *blocks;
    char *unused;
    size_t unused_size;
} Arena;

/* Zeroed room for `count` items. */
void *arena_alloc(Arena *arena, size_t count, size_t size);
/* Enlarges an allocation of exactly `old_count` items. The new part is not zeroed. */
void *arena_grow(Arena *arena, void *items, size_t old_count, size_t new_count, size_t size);
/* Takes over all that `other` holds, which is then empty. */
void arena_adopt(Arena *arena, Arena *other);
/* Frees everything; the arena can be used again. */
void arena_release(Arena *arena);

/* realloc that ends the program rather than fail. */
void *memory_resize(void *memory, size_t size);

#define CLEANUP(function) __attribute__((cleanup(function)))
#define SCOPED_ARENA(name) CLEANUP(arena_release) Arena name = {0}
#define NEW(arena, Type) ((Type *)arena_alloc((arena), 1, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_alloc((arena), (count), sizeof(Type)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
