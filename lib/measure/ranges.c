#include "measure/ranges.h"

#include "base/buffer.h"
#include "base/map.h"
#include "base/quantity.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DECIMALS = 9
};

/* A decimal as whole units of 10^-decimals, so that 0.1..0.3:0.1 ends exactly on 0.3. */
typedef struct {
    int64_t units;
    int decimals;
    bool overflowed;
} Decimal;

static void append_digit(Decimal *number, int digit) {
    number->overflowed |= __builtin_mul_overflow(number->units, 10, &number->units) ||
                          __builtin_add_overflow(number->units, digit, &number->units);
}

/* Returns what follows the number, or NULL. */
static const char *scan_decimal(const char *text, Decimal *number) {
    int sign = *text == '-' ? -1 : 1;
    text += sign < 0;
    *number = (Decimal){0};
    if (!isdigit((unsigned char)*text)) {
        return NULL;
    }
    for (bool fraction = false;; text++) {
        if (*text == '.' && !fraction && isdigit((unsigned char)text[1])) {
            fraction = true;
        } else if (isdigit((unsigned char)*text)) {
            append_digit(number, sign * (*text - '0'));
            number->decimals += fraction;
        } else {
            return text;
        }
    }
}

static const char *decimal_text(Arena *arena, int64_t units, int decimals) {
    uint64_t scale = 1;
    for (int i = 0; i < decimals; i++) {
        scale *= 10;
    }
    uint64_t size = units < 0 ? 0 - (uint64_t)units : (uint64_t)units;
    const char *whole = text_printf(arena, "%s%" PRIu64, units < 0 ? "-" : "", size / scale);
    return decimals ? text_printf(arena, "%s.%0*" PRIu64, whole, decimals, size % scale) : whole;
}

static int refuse(const char *text, const char *cause, Error *error) {
    error_set(error, ERROR_USAGE, "%s: %s", text, cause);
    return FAIL_HINT(error, "write NAME=A,B,C or NAME=FIRST..LAST[:STEP], as in n=1..8");
}

/* `range` starts with a number and two dots. */
static int expand_range(Arena *arena, const char *text, const char *range, StringList *values,
                        Error *error) {
    Decimal parts[] = {{0}, {0}, {.units = 1}};
    const char *rest = scan_decimal(strstr(range, "..") + 2, &parts[1]);
    rest = rest && *rest == ':' ? scan_decimal(rest + 1, &parts[2]) : rest;
    if (!scan_decimal(range, &parts[0]) || !rest || *rest) {
        return refuse(text, "this is not a range of numbers", error);
    }
    int decimals = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        decimals = parts[i].decimals > decimals ? parts[i].decimals : decimals;
    }
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        for (; parts[i].decimals < decimals; parts[i].decimals++) {
            append_digit(&parts[i], 0);
        }
        if (parts[i].overflowed || decimals > MOST_DECIMALS) {
            return refuse(text, "a number has too many digits", error);
        }
    }
    if (parts[1].units < parts[0].units) {
        return refuse(text, "the range ends below its start", error);
    }
    if (parts[2].units <= 0) {
        return refuse(text, "the step must be above zero", error);
    }
    uint64_t first = (uint64_t)parts[0].units;
    uint64_t step = (uint64_t)parts[2].units;
    uint64_t steps = ((uint64_t)parts[1].units - first) / step;
    if (steps >= MOST_CASES) {
        error_set(error, ERROR_USAGE, "%s: more than the limit of %d values", text, MOST_CASES);
        return FAIL_HINT(error, "give a larger step, as in FIRST..LAST:STEP, or list the values");
    }
    for (uint64_t i = 0; i <= steps; i++) {
        LIST_ADD(arena, values, decimal_text(arena, (int64_t)(first + i * step), decimals));
    }
    return 0;
}

static int split_values(Arena *arena, const char *text, const char *list, StringList *values,
                        Error *error) {
    SCOPED_BUFFER(value);
    Map seen = {0};
    for (const char *at = list;; at++) {
        if (*at && *at != ',') {
            at += at[0] == '\\' && at[1] == ',';
            buffer_add_char(&value, *at);
            continue;
        }
        if (map_find(&seen, buffer_text(&value), NULL)) {
            return refuse(text, "a value is given twice", error);
        }
        map_put(arena, &seen, buffer_text(&value), 0);
        LIST_ADD(arena, values, buffer_copy(arena, &value));
        buffer_truncate(&value, 0);
        if (!*at) {
            return 0;
        }
    }
}

int parameter_parse(Arena *arena, const char *option, const char *text, Parameter *parameter,
                    Error *error) {
    const char *typed = text_printf(arena, "%s %s", option, text);
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '-') {
        length++;
    }
    if (length == 0 || text[length] != '=') {
        return refuse(typed, "it needs a name of letters, digits, _ and -, and then =", error);
    }
    *parameter = (Parameter){.name = text_copy_part(arena, text, length)};
    const char *values = text + length + 1;
    if (text_equal(parameter->name, "input")) {
        return refuse(typed, "{input} is filled by --input, so choose another name", error);
    }
    if (!*values) {
        return refuse(typed, "there are no values", error);
    }
    Decimal first;
    const char *rest = scan_decimal(values, &first);
    return rest && text_starts_with(rest, "..")
               ? expand_range(arena, typed, values, &parameter->values, error)
               : split_values(arena, typed, values, &parameter->values, error);
}

int integers_parse(Arena *arena, const char *what, const char *text, int64_t highest,
                   IdList *integers, Error *error) {
    bool *chosen = NEW_ARRAY(arena, bool, (size_t)highest + 1);
    StringList pieces = text_split(arena, text, ',');
    EACH (piece, &pieces) {
        const char *dash = **piece ? strchr(*piece + 1, '-') : NULL;
        const char *start = dash ? text_copy_part(arena, *piece, (size_t)(dash - *piece)) : *piece;
        int64_t first = 0;
        int64_t last = 0;
        TRY(quantity_parse_integer(what, start, 0, highest, &first, error));
        TRY(quantity_parse_integer(what, dash ? dash + 1 : start, first, highest, &last, error));
        for (; first <= last; first++) {
            chosen[first] = true;
        }
    }
    *integers = (IdList){0};
    for (int64_t i = 0; i <= highest; i++) {
        if (chosen[i]) {
            LIST_ADD(arena, integers, i);
        }
    }
    return 0;
}
