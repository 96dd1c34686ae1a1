#include "cli/parts.h"

#include "base/quantity.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

/* Reads "0.8", "80%" or "4/5", of any size; NaN for anything else. */
static double scan_fraction(const char *text) {
    double number = 0;
    const char *rest = quantity_scan(text, &number);
    if (rest && *rest == '/') {
        double whole = 0;
        rest = quantity_scan(rest + 1, &whole);
        return rest && !*rest && whole > 0 ? number / whole : NAN;
    }
    return text_equal(rest, "%") ? number / 100 : text_equal(rest, "") ? number : NAN;
}

bool parts_is_name(const char *text) {
    return isnan(scan_fraction(text)) && text[strspn(text, "0123456789.,%/+- ")] != '\0';
}

int parts_parse_fraction(const char *what, const char *text, double *fraction, Error *error) {
    *fraction = scan_fraction(text);
    if (*fraction >= 0 && *fraction <= 1) {
        return 0;
    }
    error_set(error, ERROR_USAGE, "%s: '%s' is %s", what, text,
              *fraction > 1   ? "more than the whole of the time"
              : *fraction < 0 ? "less than none of the time"
                              : "not a share of the time");
    return FAIL_HINT(error, "give a share from 0 to 1, written like 0.8, 80%% or 4/5");
}

int parts_parse_speedup(const char *what, const char *text, double *speedup, Error *error) {
    if (strchr(text, '/') && isnormal(scan_fraction(text)) && scan_fraction(text) > 0) {
        *speedup = scan_fraction(text);
        return 0;
    }
    return quantity_parse_speedup(what, text, speedup, error);
}

/* The last colon divides, because a C++ name has its own. */
static int parse_part(Arena *arena, const char *text, Part *part, Error *error) {
    const char *colon = strrchr(text, ':');
    if (!colon || colon == text || colon[-1] == ':' || !colon[1]) {
        error_set(error, ERROR_USAGE, "--part: '%s' is not WHAT:SPEEDUP", text);
        return FAIL_HINT(error, "give a share of the time or a name, then what it gains, as in "
                                "0.8:1.3 or parse:2x");
    }
    const char *what = text_trim(arena, text_copy_part(arena, text, (size_t)(colon - text)));
    *part = (Part){.name = parts_is_name(what) ? what : NULL, .fraction = NAN};
    if (!part->name) {
        TRY(parts_parse_fraction("--part", what, &part->fraction, error));
    }
    return parts_parse_speedup("--part", text_trim(arena, colon + 1), &part->speedup, error);
}

int parts_read(Arena *arena, const StringList *texts, PartList *parts, Error *error) {
    *parts = (PartList){0};
    EACH (text, texts) {
        Part part;
        TRY(parse_part(arena, *text, &part, error));
        LIST_ADD(arena, parts, part);
    }
    return 0;
}
