#include "import/timings/printed.h"

#include "base/quantity.h"
#include "base/text.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

enum {
    LONGEST_NUMBER = 80,
    LONGEST_UNIT = 16,
};

double scaled(double value, double unit) {
    double product = value * unit;
    double whole = round(product);
    return unit != 1 && fabs(product - whole) <= 2 * DBL_EPSILON * whole ? whole : product;
}

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

/* A space, a tab, or a no-break or thin space. */
static size_t blank_length(const char *text) {
    if (*text == ' ' || *text == '\t') {
        return 1;
    }
    if ((unsigned char)*text < 0x80) {
        return 0;
    }
    if (text_starts_with(text, "\u00A0")) {
        return 2;
    }
    return text_starts_with(text, "\u202F") || text_starts_with(text, "\u2009") ? 3 : 0;
}

const char *after_blanks(const char *text) {
    for (size_t length = blank_length(text); length > 0; length = blank_length(text)) {
        text += length;
    }
    return text;
}

char *trim_blanks(char *text) {
    text += after_blanks(text) - text;
    char *end = text;
    for (const char *at = text; *at; at = after_blanks(at + 1)) {
        end = text + (at - text) + 1;
    }
    *end = '\0';
    return text;
}

void strip_colours(char *text) {
    char *kept = strchr(text, '\x1B');
    for (const char *at = kept; at;) {
        size_t code = text_starts_with(at, "\x1B[") ? 2 + strspn(at + 2, DIGITS ";") : 0;
        if (code > 0 && at[code] == 'm') {
            at += code + 1;
        } else if ((*kept++ = *at++) == '\0') {
            return;
        }
    }
}

void tidy_line(char *line) {
    strip_colours(line);
    char *kept = strstr(line, "\u00A0");
    for (const char *at = kept; at;) {
        if (text_starts_with(at, "\u00A0")) {
            *kept++ = ' ';
            at += strlen("\u00A0");
        } else if ((*kept++ = *at++) == '\0') {
            return;
        }
    }
}

/* The digits of a number, and the points and commas between them. */
typedef struct {
    char digits[LONGEST_NUMBER];
    size_t count;
    size_t marks;
    char first_mark;
    char last_mark;
    size_t before_first; /* digits */
    size_t before_last;
    bool spaced; /* thousands are grouped by a blank, an apostrophe or an underscore */
} Spelling;

static size_t group_gap(const char *at) {
    size_t gap = *at == '\'' || *at == '_'        ? 1
                 : text_starts_with(at, "\u2019") ? 3
                 : *at == '\t'                    ? 0
                                                  : blank_length(at);
    return gap > 0 && strspn(at + gap, DIGITS) == 3 ? gap : 0;
}

/* Groups before the last mark have three digits, or two as in India. */
static bool add_mark(Spelling *spelling, char mark) {
    size_t group = spelling->count - spelling->before_last;
    if (spelling->marks++ == 0) {
        spelling->first_mark = mark;
        spelling->before_first = spelling->count;
    } else if (spelling->last_mark != spelling->first_mark || group > 3 ||
               group < (mark == ',' && spelling->first_mark == ',' ? 2U : 3U)) {
        return false;
    }
    spelling->last_mark = mark;
    spelling->before_last = spelling->count;
    return true;
}

static const char *spell(const char *at, Spelling *spelling) {
    while (spelling->count < LONGEST_NUMBER) {
        if (is_digit(*at)) {
            spelling->digits[spelling->count++] = *at++;
        } else if ((*at == '.' || *at == ',') && is_digit(at[1])) {
            if (!add_mark(spelling, *at++)) {
                return NULL;
            }
        } else if (spelling->marks == 0 && spelling->count > 0 &&
                   (spelling->spaced || spelling->count <= 3) && group_gap(at) > 0) {
            spelling->spaced = true;
            at += group_gap(at);
        } else {
            return spelling->count > 0 ? at : NULL;
        }
    }
    return NULL;
}

/* How many of the digits are decimals; -1 when the marks make no sense. */
static int count_decimals(const Spelling *spelling, bool has_exponent, char decimal_mark,
                          Printed *number) {
    if (spelling->marks == 0) {
        return 0;
    }
    int after = (int)(spelling->count - spelling->before_last);
    bool could_group = spelling->before_first >= 1 && spelling->before_first <= 3 &&
                       spelling->digits[0] != '0' && !spelling->spaced && !has_exponent;
    if (spelling->marks > 1) {
        bool ends_in_decimals = spelling->last_mark != spelling->first_mark;
        number->decimal_mark = spelling->first_mark == ',' ? '.' : ',';
        return !could_group ? -1 : ends_in_decimals ? after : after == 3 ? 0 : -1;
    }
    if (could_group && after == 3) {
        number->doubtful = spelling->last_mark;
        return decimal_mark == EITHER_MARK || decimal_mark == spelling->last_mark ? after : 0;
    }
    number->decimal_mark = spelling->last_mark;
    return after;
}

static const char *scan_exponent(const char *at, int *exponent) {
    if (*at != 'e' && *at != 'E') {
        return at;
    }
    const char *digits = at + 1 + (at[1] == '-' || at[1] == '+');
    size_t length = strspn(digits, DIGITS);
    if (length == 0 || length > 3) {
        return at;
    }
    for (size_t i = 0; i < length; i++) {
        *exponent = *exponent * 10 + (digits[i] - '0');
    }
    *exponent *= at[1] == '-' ? -1 : 1;
    return digits + length;
}

/* Up to 15 digits and 10^22 are exact in a double, so one operation rounds as strtod would. */
static double value_of(const Spelling *spelling, int exponent) {
    if (spelling->count > 15 || abs(exponent) > 22) {
        char plain[LONGEST_NUMBER + 16];
        snprintf(plain, sizeof plain, "%.*se%d", (int)spelling->count, spelling->digits, exponent);
        return strtod(plain, NULL);
    }
    double digits = 0;
    double power = 1;
    for (size_t i = 0; i < spelling->count; i++) {
        digits = digits * 10 + (spelling->digits[i] - '0');
    }
    for (int i = 0; i < abs(exponent); i++) {
        power *= 10;
    }
    return exponent < 0 ? digits / power : digits * power;
}

const char *printed_number(const char *text, char decimal_mark, Printed *number) {
    *number = (Printed){0};
    size_t minus = *text == '-' ? 1 : text_starts_with(text, "\u2212") ? 3 : 0;
    Spelling spelling = {0};
    const char *after_digits = spell(text + (*text == '+' ? 1 : minus), &spelling);
    if (!after_digits) {
        return NULL;
    }
    int exponent = 0;
    const char *rest = scan_exponent(after_digits, &exponent);
    int decimals = count_decimals(&spelling, rest != after_digits, decimal_mark, number);
    number->value = (minus ? -1 : 1) * value_of(&spelling, exponent - decimals);
    number->step = pow(10, exponent - decimals);
    return decimals >= 0 && isfinite(number->value) ? rest : NULL;
}

/* Leaves `*ns` at 0 when no unit follows. */
static const char *scan_unit(const char *text, double *ns) {
    const char *start = after_blanks(text);
    char unit[LONGEST_UNIT] = "";
    size_t length = 0;
    while (length < LONGEST_UNIT - 1 && !blank_length(start + length) &&
           (start[length] & 0x80 ||
            ((start[length] | 0x20) >= 'a' && (start[length] | 0x20) <= 'z'))) {
        unit[length] = start[length];
        length++;
    }
    /* A capital M is millions. */
    *ns = length == 0 || text_equal(unit, "M") ? 0 : quantity_time_unit(unit);
    return *ns > 0 ? start + length : text;
}

static const char *scan_clock(const char *text, Printed *time) {
    double seconds = 0;
    for (int field = 0; field < 2; field++) {
        size_t length = strspn(text, DIGITS);
        if (length == 0 || text[length] != ':') {
            break;
        }
        double count = 0;
        quantity_scan(text, &count);
        seconds = (seconds + count) * 60;
        text += length + 1;
    }
    text = is_digit(*text) ? printed_number(text, EITHER_MARK, time) : NULL;
    if (!text || time->value >= 60) {
        return NULL;
    }
    *time = (Printed){.value = seconds * SECOND_NS + scaled(time->value, SECOND_NS),
                      .step = scaled(time->step, SECOND_NS),
                      .has_unit = true,
                      .is_clock = true};
    return text;
}

const char *printed_time(const char *text, char decimal_mark, Printed *time) {
    if (is_digit(*text) && text[strspn(text, DIGITS)] == ':') {
        return scan_clock(text, time);
    }
    const char *rest = printed_number(text, decimal_mark, time);
    double unit = 0;
    rest = rest ? scan_unit(rest, &unit) : NULL;
    if (!rest || unit == 0) {
        return rest;
    }
    time->has_unit = true;
    time->value = scaled(time->value, unit);
    time->step = scaled(time->step, unit);
    while (is_digit(*after_blanks(rest))) {
        Printed term;
        double smaller = 0;
        const char *after = printed_number(after_blanks(rest), EITHER_MARK, &term);
        after = after ? scan_unit(after, &smaller) : NULL;
        if (!after || smaller == 0 || smaller >= unit) {
            break;
        }
        time->value += copysign(scaled(term.value, smaller), time->value);
        time->step = scaled(term.step, smaller);
        unit = smaller;
        rest = after;
    }
    return rest;
}
