#include "render/histogram.h"

#include "base/buffer.h"
#include "render/terminal.h"

#include <math.h>

enum {
    WIDEST_LINEAR_RATIO = 20,
    FEWEST_BARS = 8,
    MOST_BARS = 40,
};

HistogramRange histogram_range(const Chart *chart) {
    HistogramRange range = {.low = INFINITY, .high = -INFINITY};
    EACH (series, &chart->series) {
        size_t count = series_count(series);
        range.most_values = count > range.most_values ? count : range.most_values;
        for (size_t i = 0; i < count; i++) {
            double value = series_point(series, CHART_HISTOGRAM, i).x;
            if (isfinite(value)) {
                range.low = fmin(range.low, value);
                range.high = fmax(range.high, value);
            }
        }
    }
    range.logarithmic =
        range.low > 0 && (chart->x.logarithmic || range.high > WIDEST_LINEAR_RATIO * range.low);
    return range;
}

double *histogram_shares(Arena *arena, const ChartSeries *series, const HistogramRange *range,
                         size_t bins) {
    double *shares = NEW_ARRAY(arena, double, bins);
    size_t count = series_count(series);
    for (size_t i = 0; i < count; i++) {
        double value = series_point(series, CHART_HISTOGRAM, i).x;
        if (!isfinite(value)) {
            continue;
        }
        double place = range->logarithmic ? log(value / range->low) / log(range->high / range->low)
                                          : (value - range->low) / (range->high - range->low);
        place = isfinite(place) ? place : 0.5;
        shares[(size_t)fmax(0, fmin(place * (double)bins, (double)bins - 1))] += 1 / (double)count;
    }
    return shares;
}

double histogram_tallest(const double *shares, size_t bins) {
    double tallest = 0;
    for (size_t i = 0; i < bins; i++) {
        tallest = fmax(tallest, shares[i]);
    }
    return tallest;
}

static void add_bars(Buffer *line, const double *shares, size_t bins) {
    static const char *const bars[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    double tallest = histogram_tallest(shares, bins);
    for (size_t i = 0; i < bins; i++) {
        /* Rounded up, so that a lone outlier shows. */
        buffer_add_text(line, bars[tallest > 0 ? (size_t)ceil(shares[i] / tallest * 8) : 0]);
    }
}

StringList histogram_lines(Arena *arena, const Chart *chart, size_t width) {
    StringList lines = {0};
    HistogramRange range = histogram_range(chart);
    if (range.low > range.high) {
        return lines;
    }
    StringList names = {0};
    size_t name_width = 0;
    EACH (series, &chart->series) {
        const char *name = terminal_harmless(arena, series->name ? series->name : "");
        name = text_printf(arena, "%s%s", terminal_cut(arena, name, width / 4), *name ? "  " : "");
        LIST_ADD(arena, &names, name);
        name_width = terminal_width(name) > name_width ? terminal_width(name) : name_width;
    }
    const char *low = chart_value_text(arena, chart->x.unit, range.low);
    const char *high =
        text_printf(arena, "%s%s", chart_value_text(arena, chart->x.unit, range.high),
                    range.logarithmic ? " (log)" : "");
    size_t taken = name_width + terminal_width(low) + terminal_width(high) + 2;
    double room = fmin((double)width - (double)taken, (double)(range.most_values * names.count));
    size_t bins = (size_t)fmax(FEWEST_BARS, fmin(MOST_BARS, room));
    for (size_t i = 0; i < names.count; i++) {
        SCOPED_BUFFER(line);
        int padding = (int)(name_width - terminal_width(names.items[i]));
        buffer_printf(&line, "%s%*s%s ", names.items[i], padding, "", low);
        add_bars(&line, histogram_shares(arena, &chart->series.items[i], &range, bins), bins);
        buffer_printf(&line, " %s", high);
        const char *text = buffer_copy(arena, &line);
        LIST_ADD(arena, &lines, text);
    }
    return lines;
}
