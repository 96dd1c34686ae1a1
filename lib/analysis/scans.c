#include "analysis/scans.h"

#include "analysis/comparison.h"
#include "base/buffer.h"
#include "base/quantity.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    Arena *arena;
    Map places;
    SizeScanList list;
} Scans;

static void add_point(Scans *scans, const char *parameter, const StringList *fixed,
                      GrowthPoint point) {
    Arena *arena = scans->arena;
    const char *shared = strings_join(arena, fixed, " ");
    const char *key = text_printf(arena, "%s=%s", parameter ? parameter : "", shared);
    size_t place = scans->list.count;
    if (place == 0 || !map_find(&scans->places, key, &place)) {
        map_put(arena, &scans->places, key, place);
        LIST_ADD(arena, &scans->list, (SizeScan){parameter, shared});
    }
    LIST_ADD(arena, &scans->list.items[place].points, point);
}

/* The median with its relative error, and no size yet. */
static GrowthPoint point_of(const Case *item) {
    const double unknown_error = 0.1;
    SCOPED_ARENA(scratch);
    NumberList times = case_values(&scratch, item, metric_name(METRIC_WALL)).values;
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
static bool can_be_fitted(const SizeScan *scan) {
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

/* "n10k.txt" and "n1.5M.txt" both give "n.txt". */
static const char *without_numbers(Arena *arena, const char *name) {
    SCOPED_BUFFER(rest);
    while (*name) {
        size_t digits = strspn(name, "0123456789");
        if (digits == 0) {
            buffer_add_char(&rest, *name++);
        } else {
            name += digits;
            name += *name == '.' && isdigit((unsigned char)name[1]) ? 1 : strspn(name, "kKmMgGiBb");
        }
    }
    return buffer_copy(arena, &rest);
}

static bool are_numbered(Arena *arena, const FileList *inputs) {
    const char *first = without_numbers(arena, inputs->items[0].name);
    EACH (input, inputs) {
        if (!text_equal(first, without_numbers(arena, input->name))) {
            return false;
        }
    }
    return true;
}

SizeScanList scans_fit(Arena *arena, const Run *run) {
    Scans scans = {arena};
    if (run->cases.count >= GROWTH_FEWEST_SIZES) {
        find_scans(&scans, run);
    }
    SizeScanList fitted = {0};
    EACH (scan, &scans.list) {
        if (can_be_fitted(scan)) {
            scan->may_be_unrelated = !scan->parameter && !are_numbered(arena, &run->inputs);
            scan->growth = growth_fit(&scan->points);
            LIST_ADD(arena, &fitted, *scan);
        }
    }
    return fitted;
}

StringList plausible_orders(Arena *arena, const Growth *growth) {
    StringList names = {0};
    for (Order order = 0; order < ORDER_COUNT; order++) {
        if (growth->plausible[order]) {
            LIST_ADD(arena, &names, order_names[order]);
        }
    }
    return names;
}

bool has_nearest_order(const Growth *growth) {
    SCOPED_ARENA(scratch);
    size_t rivals = plausible_orders(&scratch, growth).count;
    return rivals > 0 && rivals < 3 && !isnan(growth->exponent.low + growth->exponent.high);
}
