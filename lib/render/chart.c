#include "render/chart.h"

#include <math.h>

size_t series_count(const ChartSeries *series) {
    return series->points.count > 0 ? series->points.count : series->values.count;
}

ChartPoint series_point(const ChartSeries *series, ChartKind kind, size_t index) {
    if (series->points.count > 0) {
        return series->points.items[index];
    }
    double value = series->values.items[index];
    return (ChartPoint){kind == CHART_PLOT ? (double)index + 1 : value, value, NAN, NAN, NULL};
}

const char *chart_value_text(Arena *arena, CellKind unit, double value) {
    bool numeric = unit >= CELL_COUNT && unit <= CELL_SPEEDUP;
    Cell cell = {.kind = numeric ? unit : CELL_NUMBER, .number = value};
    Formatted room;
    return text_copy(arena, cell_for_people(&cell, &room));
}
