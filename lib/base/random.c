#include "base/random.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

uint64_t random_next(Random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

double random_fraction(Random *random) {
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

void random_shuffle(Random *random, size_t *items, size_t count) {
    for (; count > 1; count--) {
        size_t chosen = (size_t)(random_fraction(random) * (double)count);
        size_t last = items[count - 1];
        items[count - 1] = items[chosen];
        items[chosen] = last;
    }
}

uint64_t random_entropy(void) {
    uint64_t bits = 0;
    if (getentropy(&bits, sizeof bits) < 0) {
        perror("benchbook: getentropy");
        _Exit(4);
    }
    return bits;
}

const char *random_uid(Arena *arena) {
    uint64_t high = random_entropy();
    return text_printf(arena, "%016" PRIx64 "%016" PRIx64, high, random_entropy());
}
