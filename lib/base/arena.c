#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define UNDER_ASAN
#endif
#endif

/* Allocations from this size up get a block of their own, which can grow in place. */
#if defined(__SANITIZE_ADDRESS__) || defined(UNDER_ASAN)
static const size_t own_block_size = 1;
#else
static const size_t own_block_size = 4096;
#endif
/* Most scratch arenas never need a second block, and each block has to be zeroed. */
static const size_t first_block_size = 4096;
static const size_t shared_block_size = 65536;

struct ArenaBlock {
    ArenaBlock *next;
    ArenaBlock **link; /* the pointer that leads here */
    alignas(max_align_t) char bytes[];
};

static _Noreturn void out_of_memory(void) {
    fputs("benchbook: out of memory\n", stderr);
    _Exit(4);
}

void *memory_resize(void *memory, size_t size) {
    void *resized = realloc(memory, size > 0 ? size : 1);
    if (!resized) {
        out_of_memory();
    }
    return resized;
}

static size_t total_size(size_t count, size_t size) {
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 2) {
        out_of_memory();
    }
    return total > 0 ? total : 1;
}

static void relink(ArenaBlock *block) {
    *block->link = block;
    if (block->next) {
        block->next->link = &block->next;
    }
}

static char *add_block(Arena *arena, size_t size) {
    ArenaBlock *block = calloc(1, sizeof *block + size);
    if (!block) {
        out_of_memory();
    }
    block->next = arena->blocks;
    block->link = &arena->blocks;
    relink(block);
    return block->bytes;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    size_t total = total_size(count, size);
    if (total >= own_block_size) {
        return add_block(arena, total);
    }
    total = (total + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (total > arena->unused_size) {
        arena->unused_size = arena->unused ? shared_block_size : first_block_size;
        arena->unused = add_block(arena, arena->unused_size);
    }
    char *memory = arena->unused;
    arena->unused += total;
    arena->unused_size -= total;
    return memory;
}

void *arena_grow(Arena *arena, void *items, size_t old_count, size_t new_count, size_t size) {
    size_t old_total = old_count * size;
    if (old_total < own_block_size) {
        void *grown = arena_alloc(arena, new_count, size);
        return old_total > 0 ? memcpy(grown, items, old_total) : grown;
    }
    ArenaBlock *block = (ArenaBlock *)(void *)((char *)items - offsetof(ArenaBlock, bytes));
    block = memory_resize(block, sizeof *block + total_size(new_count, size));
    relink(block);
    return block->bytes;
}

void arena_adopt(Arena *arena, Arena *other) {
    for (ArenaBlock *block = other->blocks, *next = NULL; block; block = next) {
        next = block->next;
        block->next = arena->blocks;
        block->link = &arena->blocks;
        relink(block);
    }
    *other = (Arena){0};
}

void arena_release(Arena *arena) {
    ArenaBlock *block = arena->blocks;
    while (block) {
        ArenaBlock *next = block->next;
        free(block);
        block = next;
    }
    *arena = (Arena){0};
}
