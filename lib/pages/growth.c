#include "pages/growth.h"

#include "analysis/comparison.h"
#include "base/buffer.h"
#include "base/format.h"
#include "base/map.h"
#include "base/quantity.h"
#include "render/chart.h"
#include "stats/growth.h"

#include <string.h>

enum {
    MOST_CHARTS = 6,
    MOST_SENTENCES = 20,
    CURVE_POINTS = 40,
};

/* Cases that differ in one size and in nothing else. */
typedef struct {
    const char *parameter; /* NULL for the size of the input */
    const char *fixed;     /* what they share; "" when they are all the cases */
    GrowthPointList points;
} Scan;

typedef struct {
    Arena *arena;
    Map places;
    LIST(Scan) list;
} Scans;

static void add_point(Scans *scans, const char *parameter, const StringList *fixed,
                      GrowthPoint point) {
    Arena *arena = scans->arena;
    const char *shared = strings_join(arena, fixed, " ");
    const char *key = text_printf(arena, "%s=%s", parameter ? parameter : "", shared);
    size_t place = 0;
    if (scans->list.count == 0 || !map_find(&scans->places, key, &place)) {
        place = scans->list.count;
        map_put(arena, &scans->places, key, place);
        LIST_ADD(arena, &scans->list, (Scan){parameter, shared});
    }
    LIST_ADD(arena, &scans->list.items[place].points, point);
}

/* The median with its relative error, and no size yet. */
static GrowthPoint point_of(const Case *item) {
    const double unknown_error = 0.1;
    SCOPED_ARENA(scratch);
    NumberList times = case_values(&scratch, item, METRIC_WALL);
    if (times.count < 3) {
        return (GrowthPoint){NAN, case_wall_summary(item).median, unknown_error};
    }
    stats_sort(&times);
    Estimate median = stats_median_interval(&times);
    return (GrowthPoint){NAN, median.value, (median.high - median.low) / median.value / (2 * 1.96)};
}

static void add_parameter_points(Scans *scans, const Case *item, GrowthPoint point) {
    Arena *arena = scans->arena;
    EACH (parameter, &item->parameters) {
        const char *equals = strchr(*parameter, '=');
        const char *rest = equals ? quantity_scan(equals + 1, &point.size) : NULL;
        if (!rest || *rest || point.size <= 0) {
            continue;
        }
        StringList fixed = {0};
        if (item->input) {
            LIST_ADD(arena, &fixed, item->input);
        }
        EACH (other, &item->parameters) {
            if (other != parameter) {
                LIST_ADD(arena, &fixed, *other);
            }
        }
        add_point(scans, text_copy_part(arena, *parameter, (size_t)(equals - *parameter)), &fixed,
                  point);
    }
}

static void find_scans(Scans *scans, const Run *run) {
    Map inputs = {0};
    for (size_t i = 0; i < run->inputs.count; i++) {
        map_put(scans->arena, &inputs, run->inputs.items[i].name, i);
    }
    EACH (item, &run->cases) {
        if (!item->input && item->parameters.count == 0) {
            continue;
        }
        GrowthPoint point = point_of(item);
        if (!(point.time > 0)) {
            continue;
        }
        add_parameter_points(scans, item, point);
        size_t input = 0;
        if (item->input && map_find(&inputs, item->input, &input) &&
            run->inputs.items[input].bytes > 0) {
            point.size = run->inputs.items[input].bytes;
            add_point(scans, NULL, &item->parameters, point);
        }
    }
}

/* Inputs may be of one size. A parameter's value that comes twice means unrelated cases. */
static bool can_be_fitted(const Scan *scan) {
    SCOPED_ARENA(scratch);
    NumberList sizes = {0};
    EACH (point, &scan->points) {
        LIST_ADD(&scratch, &sizes, point->size);
    }
    stats_sort(&sizes);
    size_t distinct = 0;
    for (size_t i = 0; i < sizes.count; i++) {
        distinct += i == 0 || sizes.items[i] != sizes.items[i - 1];
    }
    return distinct >= GROWTH_FEWEST_SIZES && (!scan->parameter || distinct == sizes.count);
}

static StringList plausible_orders(Arena *arena, const Growth *growth) {
    StringList names = {0};
    for (Order order = 0; order < ORDER_COUNT; order++) {
        if (growth->plausible[order]) {
            LIST_ADD(arena, &names, order_names[order]);
        }
    }
    return names;
}

/* With three rivals, or an unbounded exponent, the nearest is a matter of luck. */
static bool has_nearest(const Growth *growth) {
    SCOPED_ARENA(scratch);
    size_t rivals = plausible_orders(&scratch, growth).count;
    return rivals > 0 && rivals < 3 && !isnan(growth->exponent.low + growth->exponent.high);
}

static const char *exponent_text(Arena *arena, Estimate exponent) {
    if (isnan(exponent.low) || isnan(exponent.high)) {
        return "the exponent has no bound";
    }
    return text_printf(arena, "exponent %.2f (%.2f to %.2f)", exponent.value, exponent.low,
                       exponent.high);
}

static const char *finding(Arena *arena, const Growth *growth) {
    const char *exponent = exponent_text(arena, growth->exponent);
    if (growth->trend == TREND_UNCLEAR) {
        return "the data cannot tell. The sizes are too close, or the times follow no one curve.";
    }
    if (growth->trend == TREND_FLAT) {
        return text_printf(arena, "no growth seen, %s. It is constant, or start-up hides it.",
                           exponent);
    }
    if (growth->trend == TREND_FALLING) {
        return text_printf(arena, "the time falls, %s, towards %s.", exponent,
                           format_duration(growth->startup).text);
    }
    StringList orders = plausible_orders(arena, growth);
    const char *rivals = strings_join(arena, &orders, ", ");
    if (!has_nearest(growth)) {
        return text_printf(arena, "it grows, but the data cannot tell how; %s%s%s.", exponent,
                           orders.count > 1 ? ". These all fit: " : "",
                           orders.count > 1 ? rivals : "");
    }
    SCOPED_BUFFER(text);
    buffer_printf(&text, "nearest to %s, %s", order_names[growth->nearest], exponent);
    if (growth->startup > 0) {
        buffer_printf(&text, ", after %s of start-up", format_duration(growth->startup).text);
    }
    buffer_add_char(&text, '.');
    if (orders.count > 1) {
        buffer_printf(&text, " The data cannot tell %s from %s; a wider range of sizes would.",
                      orders.items[0], orders.items[1]);
    }
    return buffer_copy(arena, &text);
}

static void draw(Node *section, const char *title, const Scan *scan, const Growth *growth) {
    Arena *arena = doc_arena(section);
    Series measured = {"median", SERIES_POINTS};
    double smallest = INFINITY;
    EACH (point, &scan->points) {
        LIST_ADD(arena, &measured.points, (ChartPoint){point->size, point->time, NAN, NAN});
        smallest = fmin(smallest, point->size);
    }
    Chart *chart = NEW(arena, Chart);
    *chart = (Chart){CHART_PLOT, title,
                     .x = {scan->parameter ? scan->parameter : "input size",
                           scan->parameter ? CELL_NUMBER : CELL_SIZE, true},
                     .y = {"time", CELL_DURATION, true}};
    LIST_ADD(arena, &chart->series, measured);
    if (growth->trend != TREND_UNCLEAR) {
        Series curve = {"fitted curve", SERIES_LINE, TONE_FAINT};
        for (int i = 0; i <= CURVE_POINTS; i++) {
            double size = smallest * pow(growth->largest / smallest, (double)i / CURVE_POINTS);
            LIST_ADD(arena, &curve.points,
                     (ChartPoint){size, growth_time_at(growth, size), NAN, NAN});
        }
        LIST_ADD(arena, &chart->series, curve);
    }
    doc_chart(section, chart);
}

static void write_fields(Node *object, const Scan *scan, const Growth *growth) {
    static const char *const trends[] = {"unclear", "flat", "rising", "falling"};
    StringList orders = plausible_orders(doc_arena(object), growth);
    doc_field(object, "parameter", NULL, cell_text(scan->parameter));
    doc_field(object, "fixed", NULL, cell_text(*scan->fixed ? scan->fixed : NULL));
    doc_field(object, "trend", NULL, cell_text(trends[growth->trend]));
    doc_field(object, "exponent", NULL, cell_number(growth->exponent.value));
    doc_field(object, "low", NULL, cell_number(growth->exponent.low));
    doc_field(object, "high", NULL, cell_number(growth->exponent.high));
    doc_field(object, "startup_ns", NULL,
              cell_duration(growth->trend == TREND_FLAT ? NAN : growth->startup));
    doc_field(object, "nearest", NULL,
              cell_text(has_nearest(growth) ? order_names[growth->nearest] : NULL));
    Node *plausible = doc_list(object, "plausible");
    EACH (name, &orders) {
        doc_field(plausible, NULL, NULL, cell_text(*name));
    }
}

void growth_section(Node *page, const Run *run) {
    Arena *arena = doc_arena(page);
    Scans scans = {arena};
    if (run->cases.count >= GROWTH_FEWEST_SIZES) {
        find_scans(&scans, run);
    }
    Node *section = NULL;
    Node *list = NULL;
    size_t written = 0;
    EACH (scan, &scans.list) {
        if (!can_be_fitted(scan)) {
            continue;
        }
        section = section ? section : doc_group(page, NULL, "Growth");
        list = list ? list : doc_list(section, "growth");
        Growth growth = growth_fit(&scan->points);
        write_fields(doc_group(list, NULL, NULL), scan, &growth);
        const char *title = text_printf(arena, "Time against %s%s%s",
                                        scan->parameter ? scan->parameter : "input size",
                                        *scan->fixed ? ", with " : "", scan->fixed);
        if (written < MOST_SENTENCES) {
            doc_line(section, TONE_PLAIN, "%s: %s", title, finding(arena, &growth));
        }
        if (written++ < MOST_CHARTS && doc_wants(section, AUDIENCE_HTML)) {
            draw(section, title, scan, &growth);
        }
    }
    if (!list) {
        doc_list(page, "growth");
    }
    if (written > MOST_SENTENCES) {
        doc_line(section, TONE_FAINT, "--json has the other %zu.", written - MOST_SENTENCES);
    }
}
