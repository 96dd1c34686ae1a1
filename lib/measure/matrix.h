/* The options of --matrix, spelt out into sides. Errors are ERROR_USAGE. */
#ifndef MEASURE_MATRIX_H
#define MEASURE_MATRIX_H

#include "model/definition.h"

enum {
    MOST_MATRIX_SIDES = 64
};

typedef struct {
    const char *name;  /* "cc=gcc opt=-O2" */
    StringList values; /* NAME=VALUE */
} Combination;

typedef LIST(Combination) CombinationList;

/* The first combination has the first of every list. */
int matrix_combine(Arena *arena, const StringList *options, CombinationList *combinations,
                   Error *error);
/* Refuses a name that would fill nothing in the definition, or that something else fills. */
int matrix_check(const Combination *any, const Definition *definition, Error *error);
/* A {NAME} that is a whole unquoted word becomes the words of its value, which may be none. Any
 * other becomes the value as it is. Either way a shell reads it as data. */
Definition *matrix_fill(Arena *arena, const Combination *combination, const Definition *definition);

#endif
