#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include "base/arena.h"

#include <stdint.h>

/* SplitMix64. `state` starts as the seed, and one seed gives one sequence on every machine. */
typedef struct {
    uint64_t state;
} Random;

uint64_t random_next(Random *random);
double random_fraction(Random *random); /* from 0 up to but not including 1 */
void random_shuffle(Random *random, size_t *items, size_t count);

/* From the system, never repeatable. Like a lack of memory, a refusal ends the program. */
uint64_t random_entropy(void);
/* 128 random bits in hexadecimal: what identifies a record across notebooks. */
const char *random_uid(Arena *arena);

#endif
