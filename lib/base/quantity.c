#include "base/quantity.h"

#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    double size;
    const char *names[8];
} QuantityUnit;

static const QuantityUnit time_units[] = {
    {1e-3, {"ps", "picosecond", "picoseconds"}},
    {1, {"ns", "nsec", "nanos", "nanosecond", "nanoseconds"}},
    {1e3, {"us", "µs", "μs", "usec", "micros", "microsecond", "microseconds"}},
    {1e6, {"ms", "msec", "msecs", "millis", "millisecond", "milliseconds"}},
    {1e9, {"s", "sec", "secs", "second", "seconds"}},
    {60e9, {"m", "min", "mins", "minute", "minutes"}},
    {3600e9, {"h", "hr", "hour", "hours"}},
};

static const QuantityUnit size_units[] = {
    {1, {"B", "byte", "bytes"}},
    {1e3, {"kB"}},
    {1e6, {"MB"}},
    {1e9, {"GB"}},
    {1e12, {"TB"}},
    {0x1p10, {"KiB"}},
    {0x1p20, {"MiB"}},
    {0x1p30, {"GiB"}},
    {0x1p40, {"TiB"}},
};

static double find_unit(const QuantityUnit *units, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        for (const char *const *known = units[i].names; *known; known++) {
            if (strcasecmp(*known, name) == 0) {
                return units[i].size;
            }
        }
    }
    return 0;
}

double quantity_time_unit(const char *unit) {
    return find_unit(time_units, COUNT_OF(time_units), unit);
}

double quantity_size_unit(const char *unit) {
    return find_unit(size_units, COUNT_OF(size_units), unit);
}

const char *quantity_scan(const char *text, double *number) {
    const char *digits = text + (*text == '-' || *text == '+');
    if (strspn(digits + (*digits == '.'), "0123456789") == 0) {
        return NULL;
    }
    if (digits[0] == '0' && (digits[1] == 'x' || digits[1] == 'X')) {
        *number = 0;
        return digits + 1;
    }
    char *end = NULL;
    *number = strtod(text, &end);
    return isfinite(*number) ? end : NULL;
}

static int refuse(const char *what, const char *text, const char *kind, const char *examples,
                  Error *error) {
    error_set(error, ERROR_USAGE, "%s: '%s' is not %s", what, text, kind);
    return FAIL_HINT(error, "write it like %s%s", examples,
                     strchr(text, ',') ? ", with no comma: the decimal mark is a point" : "");
}

int quantity_parse_integer(const char *what, const char *text, int64_t lowest, int64_t highest,
                           int64_t *integer, Error *error) {
    const char *digits = text + (*text == '-' || *text == '+');
    bool whole = *digits && digits[strspn(digits, "0123456789")] == '\0';
    errno = 0;
    int64_t value = whole ? strtoll(text, NULL, 10) : 0;
    if (!whole || errno == ERANGE || value < lowest || value > highest) {
        error_set(error, ERROR_USAGE, "%s: '%s' is %s", what, text,
                  whole ? "out of range" : "not a whole number");
        return FAIL_HINT(error, "give a whole number from %" PRId64 " to %" PRId64, lowest,
                         highest);
    }
    *integer = value;
    return 0;
}

/* Reads one "1.5s" of a duration and returns what follows, or NULL. */
static const char *scan_duration_term(const char *text, double *ns) {
    double number = 0;
    const char *rest = quantity_scan(text, &number);
    if (!rest || number < 0) {
        return NULL;
    }
    rest += strspn(rest, " ");
    char unit[16] = "";
    size_t length = strcspn(rest, "0123456789 ");
    if (length >= sizeof unit) {
        return NULL;
    }
    memcpy(unit, rest, length);
    double size = quantity_time_unit(unit);
    *ns = number * size;
    return size > 0 ? rest + length + strspn(rest + length, " ") : NULL;
}

int quantity_parse_duration(const char *what, const char *text, double *ns, Error *error) {
    const double longest_ns = 1e18; /* 31 years, which fits 64 bits */
    double total = 0;
    const char *rest = text;
    do {
        double term = 0;
        rest = scan_duration_term(rest, &term);
        total += term;
    } while (rest && *rest);
    if (!rest || total <= 0 || total > longest_ns) {
        return refuse(what, text, "a duration above zero with its unit", "500ms, 1.5s or 2m",
                      error);
    }
    *ns = total;
    return 0;
}

int quantity_parse_speedup(const char *what, const char *text, double *speedup, Error *error) {
    static const char *const suffixes[] = {"", "x", "X", "×", "%", NULL};
    double number = 0;
    const char *rest = quantity_scan(text, &number);
    rest = rest ? rest + strspn(rest, " ") : NULL;
    if (text_equal(rest, "%")) {
        number = (100 + number) / 100;
    }
    if (!text_is_one_of(rest, suffixes) || number <= 0) {
        return refuse(what, text, "a speedup", "1.3, 1.3x or 30%", error);
    }
    *speedup = number;
    return 0;
}

int quantity_parse_percent(const char *what, const char *text, double *fraction, Error *error) {
    double number = 0;
    const char *rest = quantity_scan(text, &number);
    if (!rest || (*rest && !text_equal(rest, "%")) || number < 0) {
        return refuse(what, text, "a percentage", "5% or 2.5%", error);
    }
    if (!*rest && number > 0 && number < 1) {
        error_set(error, ERROR_USAGE, "%s: '%s' could be a fraction or a percentage", what, text);
        return FAIL_HINT(error, "write %g%% or %g%%", number * 100, number);
    }
    *fraction = number / 100;
    return 0;
}

int quantity_parse_margin(const char *what, const char *text, double *fraction, Error *error) {
    TRY(quantity_parse_percent(what, text, fraction, error));
    if (!(*fraction > 0 && *fraction <= 1)) {
        return refuse(what, text, "above 0% and at most 100%", "1% or 0.5%", error);
    }
    return 0;
}
