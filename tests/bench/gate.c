/* Ten small CPU-bound programs in one. gate.py edits the two macros to make a change. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define USAGE puts("usage: suite 0-9");
#define REPETITIONS 45, 45, 45, 45, 45, 45, 45, 45, 45, 45

enum {
    SIZE = 4096
};

static uint32_t numbers[SIZE];

__attribute__((noinline)) static int usage(void) {
    USAGE
    return 2;
}

static uint64_t hash(void) {
    uint64_t sum = 14695981039346656037u;
    for (int i = 0; i < 20 * SIZE; i++) {
        sum = (sum ^ numbers[i % SIZE]) * 1099511628211u;
    }
    return sum;
}

static uint64_t crc(void) {
    uint32_t sum = ~0u;
    for (int i = 0; i < 16 * SIZE; i++) {
        sum ^= i % 32 ? 0 : numbers[i / 32];
        sum = sum >> 1 ^ (0xedb88320 & -(sum & 1));
    }
    return sum;
}

static int compare(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static uint64_t sort(void) {
    uint32_t copy[SIZE / 2];
    memcpy(copy, numbers, sizeof copy);
    qsort(copy, SIZE / 2, sizeof *copy, compare);
    return copy[SIZE / 4];
}

static uint64_t sieve(void) {
    char is_composite[10 * SIZE] = {0};
    uint64_t count = 0;
    for (int n = 2; n < 10 * SIZE; n++) {
        count += !is_composite[n];
        for (int m = 2 * n; !is_composite[n] && m < 10 * SIZE; m += n) {
            is_composite[m] = 1;
        }
    }
    return count;
}

static uint64_t matrix(void) {
    uint64_t sum = 0;
    for (int cell = 0; cell < SIZE; cell++) {
        for (int k = 0; k < 64; k++) {
            sum += (uint64_t)numbers[cell / 64 * 64 + k] * numbers[k * 64 + cell % 64];
        }
    }
    return sum;
}

static uint64_t gcd(void) {
    uint64_t sum = 0;
    for (int i = 0; i < SIZE / 2; i++) {
        uint32_t a = numbers[i], b = numbers[SIZE - 1 - i];
        while (b) {
            uint32_t rest = a % b;
            a = b;
            b = rest;
        }
        sum += a;
    }
    return sum;
}

static uint64_t collatz(void) {
    uint64_t steps = 0;
    for (int i = 0; i < 300; i++) {
        for (uint64_t n = numbers[i]; n > 1; n = n % 2 ? 3 * n + 1 : n / 2) {
            steps++;
        }
    }
    return steps;
}

static uint64_t chase(void) {
    uint32_t at = 0;
    for (uint32_t i = 0; i < 12 * SIZE; i++) {
        at = (numbers[at] + i) % SIZE;
    }
    return at;
}

static uint64_t logistic(void) {
    double x = numbers[0] / 5e9;
    for (int i = 0; i < 12 * SIZE; i++) {
        x = 3.9 * x * (1 - x);
    }
    return (uint64_t)(x * 1e9);
}

static uint64_t format(void) {
    char text[16];
    uint64_t length = 0;
    for (int i = 0; i < SIZE / 2; i++) {
        length += (uint64_t)snprintf(text, sizeof text, "%u", numbers[i]) + (uint64_t)text[0];
    }
    return length;
}

/* Called through a volatile pointer, so that every repetition is made. */
static uint64_t (*volatile const programs[])(void) = {hash, crc,     sort,  sieve,    matrix,
                                                      gcd,  collatz, chase, logistic, format};

int main(int count, char **words) {
    static const int repetitions[] = {REPETITIONS};
    if (count != 2) {
        return usage();
    }
    uint32_t state = 1;
    for (int i = 0; i < SIZE; i++) {
        numbers[i] = state = state * 1664525 + 1013904223;
    }
    int chosen = words[1][0] - '0';
    uint64_t answer = 0;
    for (int i = 0; i < repetitions[chosen]; i++) {
        answer = programs[chosen]();
    }
    printf("%llu\n", (unsigned long long)answer);
    return 0;
}
