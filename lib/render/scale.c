#include "render/scale.h"

#include "render/terminal.h"

#include <math.h>
#include <string.h>

enum {
    GAP_ACROSS = 16, /* pixels between labels */
    GAP_DOWN = 22,
};

/* Beyond these, arithmetic on the ends could overflow. */
static const double largest_shown = 1e150;
static const double smallest_logarithmic = 1e-150;

Scale scale_empty(const Axis *axis) {
    return (Scale){axis->unit, axis->logarithmic, INFINITY, -INFINITY};
}

bool scale_can_show(const Scale *scale, double value) {
    return fabs(value) < largest_shown && (!scale->logarithmic || value > smallest_logarithmic);
}

void scale_include(Scale *scale, double value) {
    if (scale_can_show(scale, value)) {
        scale->low = fmin(scale->low, value);
        scale->high = fmax(scale->high, value);
    }
}

void scale_pad(Scale *scale, double share) {
    double low = scale->low;
    double high = scale->high;
    if (high - low <= fabs(high) * 1e-9) {
        bool whole = scale->unit == CELL_COUNT && !scale->logarithmic;
        double room = fmax(fabs(high) / 10, whole || high == 0 ? 1 : 0);
        scale->low -= room;
        scale->high += room;
    } else if (scale->logarithmic) {
        scale->low /= pow(high / low, share);
        scale->high *= pow(high / low, share);
    } else {
        scale->low -= (high - low) * share;
        scale->high += (high - low) * share;
    }
    if (low >= 0 && scale->unit != CELL_COUNT) {
        scale->low = fmax(scale->low, 0);
    }
}

double scale_place(const Scale *scale, double value) {
    return scale->logarithmic ? log(value / scale->low) / log(scale->high / scale->low)
                              : (value - scale->low) / (scale->high - scale->low);
}

double label_width(const char *text) {
    double wide_letters = 0;
    for (const char *at = text; *at; at++) {
        wide_letters += strchr("mwMW%@", *at) ? 1 : (*at >= 'A' && *at <= 'Z') ? 0.4 : 0;
    }
    return 7.7 * (double)terminal_width(text) + 4.5 * wide_letters;
}

typedef struct {
    double size;
    const char *suffix;
} TickUnit;

/* The largest unit that `value` fills. */
static TickUnit unit_for(CellKind kind, double value) {
    static const TickUnit times[] = {{1, " ns"}, {1e3, " µs"}, {1e6, " ms"}, {1e9, " s"}, {0}};
    static const TickUnit sizes[] = {{1, " B"},        {0x1p10, " KiB"}, {0x1p20, " MiB"},
                                     {0x1p30, " GiB"}, {0x1p40, " TiB"}, {0}};
    static const TickUnit counts[] = {{1, ""}, {1e3, "k"}, {1e6, "M"}, {1e9, "G"}, {0}};
    if (kind == CELL_FRACTION) {
        return (TickUnit){0.01, "%"};
    }
    if (kind == CELL_FACTOR || kind == CELL_SPEEDUP) {
        return (TickUnit){1, "×"};
    }
    const TickUnit *unit = kind == CELL_DURATION ? times : kind == CELL_SIZE ? sizes : counts;
    while (unit[1].suffix && fabs(value) >= unit[1].size * (1 - 1e-9)) {
        unit++;
    }
    return *unit;
}

/* False when there are too many. A negative `decimals` is as many as the value needs. */
static bool add_tick(Ticks *ticks, double value, TickUnit unit, int decimals) {
    if (ticks->count == MOST_TICKS) {
        return false;
    }
    Tick *tick = &ticks->items[ticks->count++];
    double number = value / unit.size;
    char *label = tick->label.text;
    tick->value = value;
    if (value == 0) {
        snprintf(label, sizeof tick->label.text, "0");
    } else if (decimals < 0 || decimals > 10 || fabs(number) >= 1e9) {
        snprintf(label, sizeof tick->label.text, "%.9g%s", number, unit.suffix);
    } else {
        snprintf(label, sizeof tick->label.text, "%.*f%s", decimals, number, unit.suffix);
    }
    return true;
}

/* Steps of 1, 2 or 5 times a power of ten, coarser as `coarseness` rises from 0. */
static bool even_ticks(const Scale *scale, int coarseness, Ticks *ticks) {
    static const double leads[] = {1, 2, 5};
    TickUnit unit = unit_for(scale->unit, fmax(fabs(scale->low), fabs(scale->high)));
    int power = (int)floor(log10((scale->high - scale->low) / unit.size)) - 1 + coarseness / 3;
    double step = leads[coarseness % 3] * pow(10, power) * unit.size;
    if ((scale->unit == CELL_COUNT || scale->unit == CELL_SIZE) && step < 1) {
        return false;
    }
    double first = ceil(scale->low / step - 1e-9);
    for (int i = 0; (first + i) * step <= scale->high + step * 1e-9; i++) {
        double value = (first + i) * step;
        if (scale_can_show(scale, value) && !add_tick(ticks, value, unit, power < 0 ? -power : 0)) {
            return false;
        }
    }
    return true;
}

/* 1, 2, 5, 10; then 1, 3, 10; then powers of ten, ever further apart. Sizes go by powers of two. */
static bool logarithmic_ticks(const Scale *scale, int coarseness, Ticks *ticks) {
    static const double leads[][4] = {{1, 2, 5}, {1, 3}, {1}};
    bool binary = scale->unit == CELL_SIZE;
    double base = binary ? pow(2, coarseness + 1) : pow(10, coarseness < 3 ? 1 : coarseness - 1);
    int last = (int)ceil(log(scale->high) / log(base));
    for (int power = (int)floor(log(scale->low) / log(base)); power <= last; power++) {
        for (const double *lead = leads[binary || coarseness > 2 ? 2 : coarseness]; *lead > 0;
             lead++) {
            double value = *lead * pow(base, power);
            if (value >= scale->low && value <= scale->high &&
                !add_tick(ticks, value, unit_for(scale->unit, value), -1)) {
                return false;
            }
        }
    }
    return true;
}

static bool stay_apart(const Scale *scale, const Ticks *ticks, double pixels, bool horizontal) {
    for (size_t i = 1; i < ticks->count; i++) {
        const Tick *left = &ticks->items[i - 1];
        const Tick *right = &ticks->items[i];
        double half_widths = (label_width(left->label.text) + label_width(right->label.text)) / 2;
        double distance = scale_place(scale, right->value) - scale_place(scale, left->value);
        if (distance * pixels < (horizontal ? half_widths + GAP_ACROSS : GAP_DOWN)) {
            return false;
        }
    }
    return true;
}

Ticks scale_ticks(const Scale *scale, double pixels, bool horizontal) {
    /* Over a short stretch a logarithmic axis is nearly even, and holds too few powers. */
    bool even = !scale->logarithmic || scale->high < 10 * scale->low;
    for (int coarseness = 0; coarseness < 40; coarseness++) {
        Ticks ticks = {0};
        if ((even ? even_ticks : logarithmic_ticks)(scale, coarseness, &ticks) &&
            stay_apart(scale, &ticks, pixels, horizontal)) {
            return ticks;
        }
    }
    return (Ticks){0};
}
