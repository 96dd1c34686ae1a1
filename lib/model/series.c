#include "model/series.h"

#include <math.h>

Reported reported_nothing(void) {
    return (Reported){NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
}

Reported *series_reported(Arena *arena, Series *series) {
    if (!series->reported) {
        series->reported = NEW(arena, Reported);
        *series->reported = reported_nothing();
    }
    return series->reported;
}

void series_add_slowly(Arena *arena, Series *series, int32_t round, double value) {
    if (round == WHOLE_CASE && series->metric->origin == ORIGIN_COUNTER) {
        NumberList *figures = &series_reported(arena, series)->figures;
        LIST_ADD(arena, figures, value);
        return;
    }
    size_t index = series->values.count;
    size_t had_room = series->values.capacity;
    LIST_ADD(arena, &series->values, value);
    size_t room = series->values.capacity;
    if (index == 0) {
        series->first_round = round;
    }
    if (series->rounds && room > had_room) {
        series->rounds = arena_grow(arena, series->rounds, had_room, room, sizeof *series->rounds);
    } else if (!series->rounds && (int64_t)round - series->first_round != (int64_t)index) {
        series->rounds = NEW_ARRAY(arena, int32_t, room);
        for (size_t i = 0; i < index; i++) {
            series->rounds[i] = series->first_round + (int32_t)i;
        }
    }
    if (series->rounds) {
        series->rounds[index] = round;
    }
}

void series_add_calls(Arena *arena, Series *region, int32_t round, double total_ns, double calls) {
    static const Metric calls_metric = {"calls", .key = "calls", .origin = ORIGIN_REGION};
    if (!region->calls) {
        region->calls = NEW(arena, Series);
        region->calls->metric = &calls_metric;
        region->is_loop = calls == 0;
    }
    series_add(arena, region, round, total_ns);
    series_add(arena, region->calls, round, calls);
}

size_t series_index_from(const Series *series, int32_t round) {
    size_t low = 0;
    size_t high = series->values.count;
    if (!series->rounds) {
        int64_t index = (int64_t)round - series->first_round;
        return index < 0 ? 0 : (size_t)index < high ? (size_t)index : high;
    }
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (series->rounds[middle] < round) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

double series_value(const Series *series, int32_t round) {
    if (!series) {
        return NAN;
    }
    size_t index = series_index_from(series, round);
    bool found = index < series->values.count && series_round(series, index) == round;
    return found ? series->values.items[index] : (double)NAN;
}

bool series_is_loop(const Series *series) {
    return series->is_loop;
}
