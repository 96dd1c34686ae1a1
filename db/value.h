/* What one column of one row can hold. Text is borrowed. */
#ifndef DB_VALUE_H
#define DB_VALUE_H

#include "base/list.h"

#include <math.h>
#include <string.h>

typedef enum {
    VALUE_NULL,
    VALUE_INTEGER,
    VALUE_NUMBER,
    VALUE_TEXT,
} ValueKind;

typedef struct {
    ValueKind kind;
    int64_t integer;
    double number;
    const char *text; /* ends in a NUL, and may hold more of them */
    size_t length;
} Value;

typedef LIST(const Value) ValueList;

#define VALUES(...)                                                                                \
    ((ValueList){.items = (const Value[]){__VA_ARGS__},                                            \
                 .count = sizeof((const Value[]){__VA_ARGS__}) / sizeof(Value)})
#define NO_VALUES ((ValueList){0})

static inline Value value_integer(int64_t integer) {
    return (Value){.kind = VALUE_INTEGER, .integer = integer};
}

/* The model's unknowns (id 0, NaN and NULL) all become VALUE_NULL. */
static inline Value value_id(int64_t id) {
    return id ? value_integer(id) : (Value){0};
}

static inline Value value_number(double number) {
    return isfinite(number) ? (Value){.kind = VALUE_NUMBER, .number = number} : (Value){0};
}

static inline Value value_text(const char *text) {
    return text ? (Value){.kind = VALUE_TEXT, .text = text, .length = strlen(text)} : (Value){0};
}

#endif
