/* The charts whose rows share one x axis: intervals and histograms. */
#include "render/histogram.h"
#include "render/markup.h"
#include "render/svg.h"

#include <math.h>

enum {
    ROW_HEIGHT = 22,
    NARROW_SIDE_LABEL = 100, /* a longer name goes above its row, but in the widest tier */
    WIDEST_SIDE_LABEL = 330,
    LABEL_GAP = 6,
    BAR_HEIGHT = 64,
    LONE_BAR_HEIGHT = 136,
    FEWEST_BINS = 12,
    MOST_BINS = 60,
};

/* Each rule has a line of its own above the rows, so their labels cannot collide. */
static void make_room_for_rules(Canvas *canvas) {
    canvas->top = 6;
    EACH (rule, &canvas->chart->rules) {
        scale_include(&canvas->x, rule->at);
        canvas->top += rule->label && scale_can_show(&canvas->x, rule->at) ? SVG_LINE_HEIGHT : 0;
    }
}

static void write_rules(const Canvas *canvas) {
    SCOPED_ARENA(scratch);
    double y = -canvas->top;
    EACH (rule, &canvas->chart->rules) {
        if (!scale_can_show(&canvas->x, rule->at)) {
            continue;
        }
        double percent = canvas_percent(canvas, rule->at);
        fprintf(canvas->out, "<g class=\"%s\">", markup_class(rule->tone));
        y += rule->label ? SVG_LINE_HEIGHT : 0;
        canvas_line(canvas, "guide", percent, rule->label ? y + 3 : 0, percent, canvas->height);
        for (int tier = 0; tier < SVG_TIERS && rule->label; tier++) {
            if (!canvas_is_for(canvas, tier)) {
                continue;
            }
            double width = canvas_width(canvas, tier);
            double nearer = fmin(percent, 100 - percent) / 100 * width;
            const char *label = svg_fit_label(&scratch, rule->label, width - nearer);
            const char *side = percent < 50 ? "start" : "end";
            canvas_open_tier(canvas, tier);
            canvas_text(canvas, "note", percent, y,
                        label_width(label) / 2 < nearer + canvas->right ? "middle" : side, label);
            fputs("</g>", canvas->out);
        }
        fputs("</g>\n", canvas->out);
    }
}

/* Above its row, in each tier cut to the width. */
static void write_name_above(const Canvas *canvas, const char *name, double y) {
    SCOPED_ARENA(scratch);
    bool always_fits = label_width(terminal_harmless(&scratch, name)) <= canvas_width(canvas, 0);
    for (int tier = 0; tier < (always_fits ? 1 : SVG_TIERS) && canvas_is_for(canvas, tier);
         tier++) {
        canvas_text(canvas, always_fits ? "name" : text_printf(&scratch, "name w%d", tier), 0, y,
                    "start", svg_fit_label(&scratch, name, canvas_width(canvas, tier)));
    }
}

static void write_interval(const Canvas *canvas, const ChartSeries *series, const ChartPoint *point,
                           double y) {
    SCOPED_ARENA(scratch);
    fprintf(canvas->out, "<g class=\"%s\">", svg_colour(canvas->chart, series));
    if (scale_can_show(&canvas->x, point->low) && scale_can_show(&canvas->x, point->high)) {
        double low = canvas_percent(canvas, point->low);
        double high = canvas_percent(canvas, point->high);
        canvas_line(canvas, "span", low, y, high, y);
        canvas_line(canvas, "span", low, y - 4, low, y + 4);
        canvas_line(canvas, "span", high, y - 4, high, y + 4);
    }
    if (scale_can_show(&canvas->x, point->x)) {
        canvas_marker(canvas, series, canvas_percent(canvas, point->x), y,
                      svg_tip(&scratch, point, point->x, canvas->x.unit));
    }
    fputs("</g>\n", canvas->out);
}

static void write_interval_rows(Canvas canvas, double rows, bool beside) {
    SCOPED_ARENA(scratch);
    double pitch = ROW_HEIGHT + (beside ? 0 : SVG_LINE_HEIGHT);
    canvas.height = rows * pitch + 6;
    canvas_open(&canvas);
    write_rules(&canvas);
    double y = -(double)ROW_HEIGHT / 2 + 3;
    EACH (series, &canvas.chart->series) {
        EACH (point, &series->points) {
            y += pitch;
            canvas_line(&canvas, "grid", 0, y, 100, y);
            if (point->label && beside) {
                fprintf(canvas.out, "<g transform=\"translate(%.0f)\">", -canvas.left);
                canvas_text(&canvas, "name", 0, y + 4, "start",
                            svg_fit_label(&scratch, point->label, WIDEST_SIDE_LABEL));
                fputs("</g>", canvas.out);
            } else if (point->label) {
                write_name_above(&canvas, point->label, y - 9);
            }
            write_interval(&canvas, series, point, y);
        }
    }
    canvas_close(&canvas);
}

void svg_write_intervals(const Chart *chart, FILE *out) {
    SCOPED_ARENA(scratch);
    Canvas canvas = {.chart = chart, .out = out, .x = scale_empty(&chart->x)};
    double widest = 0;
    double rows = 0;
    EACH (series, &chart->series) {
        EACH (point, &series->points) {
            scale_include(&canvas.x, point->x);
            scale_include(&canvas.x, point->low);
            scale_include(&canvas.x, point->high);
            const char *label = terminal_harmless(&scratch, point->label ? point->label : "");
            widest = fmax(widest, label_width(label));
            rows++;
        }
    }
    if (canvas.x.low > canvas.x.high) {
        return;
    }
    make_room_for_rules(&canvas);
    scale_pad(&canvas.x, 0.08);
    figure_open(&canvas);
    if (widest > NARROW_SIDE_LABEL) {
        canvas.tiers = TIERS_NARROW;
        write_interval_rows(canvas, rows, false);
        canvas.tiers = TIERS_WIDEST;
    }
    canvas.left = fmin(widest, WIDEST_SIDE_LABEL) + LABEL_GAP;
    write_interval_rows(canvas, rows, true);
    figure_close(&canvas);
}

static double bar_height(const Chart *chart) {
    return chart->series.count == 1 ? LONE_BAR_HEIGHT : BAR_HEIGHT;
}

static void write_bars(const Canvas *canvas, const HistogramRange *range, const ChartSeries *series,
                       size_t bins, double floor_y) {
    SCOPED_ARENA(scratch);
    const double *shares = histogram_shares(&scratch, series, range, bins);
    double tallest = histogram_tallest(shares, bins);
    double start = scale_place(&canvas->x, range->low) * SVG_STRETCH;
    double step = (scale_place(&canvas->x, range->high) * SVG_STRETCH - start) / (double)bins;
    canvas_open_stretched(canvas);
    fprintf(canvas->out, "<path class=\"bars %s\" d=\"", svg_colour(canvas->chart, series));
    for (size_t i = 0; i < bins; i++) {
        if (shares[i] > 0) {
            /* Never so low that a lone outlier vanishes. */
            fprintf(canvas->out, "M%.0f %.0fv-%.0fh%.0fV%.0fz", start + step * (double)i, floor_y,
                    fmax(2, shares[i] / tallest * bar_height(canvas->chart)), step * 0.88, floor_y);
        }
    }
    fputs("\"/></svg>\n", canvas->out);
}

void svg_write_histogram(const Chart *chart, FILE *out) {
    HistogramRange range = histogram_range(chart);
    Canvas canvas = {.chart = chart, .out = out, .x = scale_empty(&chart->x)};
    canvas.x.logarithmic = range.logarithmic;
    if (!scale_can_show(&canvas.x, range.low) || !scale_can_show(&canvas.x, range.high)) {
        return;
    }
    scale_include(&canvas.x, range.low);
    scale_include(&canvas.x, range.high);
    scale_pad(&canvas.x, 0);
    range.low = canvas.x.low;
    range.high = canvas.x.high;
    make_room_for_rules(&canvas);
    scale_pad(&canvas.x, 0.03);
    double pitch = bar_height(chart) + SVG_LINE_HEIGHT + 8;
    canvas.height = pitch * (double)chart->series.count;
    figure_open(&canvas);
    canvas_open(&canvas);
    /* Series that lie apart each need their own share of the bins. */
    double wanted = 2 * sqrt((double)range.most_values) * pow((double)chart->series.count, 2);
    size_t bins = (size_t)fmax(FEWEST_BINS, fmin(MOST_BINS, wanted));
    write_rules(&canvas);
    double floor_y = 0;
    EACH (series, &chart->series) {
        SCOPED_ARENA(scratch);
        size_t count = series_count(series);
        write_name_above(&canvas,
                         text_printf(&scratch, "%s%s%s sample%s", series->name ? series->name : "",
                                     series->name ? ", " : "", format_count((double)count).text,
                                     text_plural(count)),
                         floor_y + SVG_LINE_HEIGHT + 2);
        floor_y += pitch;
        write_bars(&canvas, &range, series, bins, floor_y);
        canvas_line(&canvas, "base", 0, floor_y, 100, floor_y);
    }
    canvas_close(&canvas);
    figure_close(&canvas);
}
