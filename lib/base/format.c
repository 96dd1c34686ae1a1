#include "base/format.h"

#include "base/arena.h"
#include "base/error.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Formatted unknown = {"-"};

static PRINTF_LIKE(1) Formatted formatted(const char *format, ...) {
    Formatted result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

Formatted format_number(double number) {
    double size = fabs(number);
    if (!isfinite(number)) {
        return unknown;
    }
    if (size == 0) {
        return formatted("0");
    }
    if (size < 0.9995 || size >= 1e15) {
        return formatted("%#.3g", number);
    }
    return formatted("%.*f", size < 9.995 ? 2 : size < 99.95 ? 1 : 0, number);
}

/* Samples are whole numbers by the million, and printf would be most of their cost. */
static Formatted format_whole(int64_t number) {
    char digits[20];
    size_t start = sizeof digits;
    uint64_t rest = (uint64_t)llabs(number);
    do {
        digits[--start] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    Formatted result = {"-"};
    memcpy(result.text + (number < 0), digits + start, sizeof digits - start);
    return result;
}

Formatted format_exact(double number) {
    if (!isfinite(number)) {
        return unknown;
    }
    if (fabs(number) < 0x1p63 && number == floor(number)) {
        return format_whole((int64_t)number);
    }
    for (int digits = 15; digits < 17; digits++) {
        Formatted result = formatted("%.*g", digits, number);
        if (strtod(result.text, NULL) == number) {
            return result;
        }
    }
    return formatted("%.17g", number);
}

Formatted format_count(double count) {
    if (!(fabs(count) < 1e18)) {
        return format_number(count);
    }
    Formatted digits = formatted("%.0f", fabs(count));
    Formatted result = {"-"};
    char *out = result.text + (count < 0);
    for (size_t i = 0, length = strlen(digits.text); i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) {
            *out++ = ',';
        }
        *out++ = digits.text[i];
    }
    return result;
}

Formatted format_figure(double figure) {
    return fabs(figure) >= 1000 || figure == floor(figure) ? format_count(figure)
                                                           : format_number(figure);
}

typedef struct {
    const char *name;
    double ns;
} TimeUnit;

static TimeUnit unit_for(double ns) {
    static const TimeUnit units[] = {{"ns", 1}, {"µs", 1e3}, {"ms", 1e6}, {"s", 1e9}};
    size_t i = 0;
    while (i + 1 < COUNT_OF(units) && fabs(ns) / units[i].ns >= 999.5) {
        i++;
    }
    return units[i];
}

Formatted format_duration(double ns) {
    TimeUnit unit = unit_for(ns);
    return isfinite(ns) ? formatted("%s %s", format_number(ns / unit.ns).text, unit.name) : unknown;
}

Formatted format_duration_range(double low, double high) {
    if (!isfinite(low) || !isfinite(high)) {
        return unknown;
    }
    TimeUnit unit = unit_for(high);
    if (low > 0 && low / unit.ns < 0.1) {
        return formatted("%s-%s", format_duration(low).text, format_duration(high).text);
    }
    return formatted("%s-%s", format_number(low / unit.ns).text, format_duration(high).text);
}

Formatted format_size(double bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    if (!isfinite(bytes)) {
        return unknown;
    }
    size_t i = 0;
    while (i + 1 < COUNT_OF(units) && fabs(bytes) >= 1023.5) {
        bytes /= 1024;
        i++;
    }
    return formatted("%.*f %s", i > 0 && fabs(bytes) < 99.95 ? 1 : 0, bytes, units[i]);
}

Formatted format_rate(double per_second, const char *unit) {
    static const char *const prefixes[] = {"", "k", "M", "G", "T"};
    if (!isfinite(per_second)) {
        return unknown;
    }
    size_t i = 0;
    while (i + 1 < COUNT_OF(prefixes) && per_second >= 999.5) {
        per_second /= 1000;
        i++;
    }
    Formatted number = format_number(per_second);
    return unit ? formatted("%s%s %s/s", number.text, prefixes[i], unit)
                : formatted("%s %sB/s", number.text, prefixes[i]);
}

Formatted format_percent(double fraction) {
    double percent = fraction * 100;
    if (!isfinite(percent)) {
        return unknown;
    }
    /* A decimal keeps 0.4% from reading as nothing and 99.6% as everything. */
    double size = fabs(percent);
    int decimals = (size > 0 && size < 9.95) || (size > 99 && size < 100) ? 1 : 0;
    return formatted("%.*f%%", decimals, percent);
}

static Formatted factor_digits(double factor, int decimals_near_one) {
    return factor >= 0.1 && factor < 9.995 ? formatted("%.*f", decimals_near_one, factor)
                                           : format_number(factor);
}

Formatted format_factor(double factor) {
    return isfinite(factor) ? formatted("%s×", factor_digits(factor, 2).text) : unknown;
}

static int decimals_for(double extent) {
    int decimals = 2;
    while (decimals < 5 && extent > 0 && extent < 3 * pow(10, -decimals)) {
        decimals++;
    }
    return decimals;
}

Formatted format_fine_factor(double factor, double extent) {
    int decimals = decimals_for(extent);
    while (decimals > 2 && fmod(round(factor * pow(10, decimals)), 10) == 0) {
        decimals--;
    }
    return isfinite(factor) ? formatted("%s×", factor_digits(factor, decimals).text) : unknown;
}

static Formatted factor_or_loss(double speedup, const char *loss) {
    if (!isfinite(speedup) || speedup <= 0) {
        return unknown;
    }
    return 1 / speedup < 1.005 ? format_factor(speedup)
                               : formatted("%s %s", format_factor(1 / speedup).text, loss);
}

Formatted format_speedup(double speedup) {
    return factor_or_loss(speedup, "slower");
}

Formatted format_gain(double speedup) {
    return factor_or_loss(speedup, "worse");
}

Formatted format_time_saved(double speedup) {
    if (!isfinite(speedup) || speedup <= 0) {
        return unknown;
    }
    return formatted("%s %s time", format_percent(fabs(1 - 1 / speedup)).text,
                     speedup >= 1 ? "less" : "more");
}

Formatted format_interval(double low, double high) {
    if (!isfinite(low) || !isfinite(high)) {
        return unknown;
    }
    int decimals = decimals_for(fmax(fabs((low + high) / 2 - 1), high - low));
    decimals += decimals == 2 && (fabs(low - 1) < 0.005 || fabs(high - 1) < 0.005);
    return formatted("%s-%s", factor_digits(low, decimals).text,
                     factor_digits(high, decimals).text);
}

Formatted format_uid(const char *uid) {
    return formatted("%.8s", uid);
}

Formatted format_id(char letter, int64_t id) {
    return formatted("%c%" PRId64, letter, id);
}
