/* The series of a chart counted into shared bins. */
#ifndef RENDER_HISTOGRAM_H
#define RENDER_HISTOGRAM_H

#include "render/chart.h"

typedef struct {
    double low; /* above `high` when there is no value at all */
    double high;
    bool logarithmic; /* as asked, or where a few far values would squeeze the rest into one bin */
    size_t most_values; /* in one series */
} HistogramRange;

HistogramRange histogram_range(const Chart *chart);
/* For each bin, the share of the series' values that lie in it. */
double *histogram_shares(Arena *arena, const ChartSeries *series, const HistogramRange *range,
                         size_t bins);
double histogram_tallest(const double *shares, size_t bins);
/* One line of bars for each series, such as "after  4.90 ms ▂█▅▁  ▁ 5.61 ms". */
StringList histogram_lines(Arena *arena, const Chart *chart, size_t width);

#endif
