#include "render/svg.h"

#include "render/markup.h"

#include <math.h>
#include <string.h>

enum {
    MOST_FULL_SIZE_MARKERS = 40,
    MOST_MARKED_VALUES = 30,
};

/* The narrowest figure of each tier, as in page.css. */
static const double tier_widths[SVG_TIERS] = {264, 400, 700};

static bool is_line(const Chart *chart, const ChartSeries *series) {
    return chart->kind == CHART_PLOT && series->style != SERIES_POINTS && series_count(series) > 1;
}

/* Its place among the series that are drawn the same way. */
static size_t rank_of(const Chart *chart, const ChartSeries *series) {
    size_t rank = 0;
    for (const ChartSeries *other = chart->series.items; other < series; other++) {
        rank += (other->style == SERIES_POINTS) == (series->style == SERIES_POINTS);
    }
    return rank;
}

const char *svg_hue(size_t rank) {
    static const char *const colours[] = {"c0", "c1", "c2", "c3", "c4"};
    return colours[rank % COUNT_OF(colours)];
}

const char *svg_colour(const Chart *chart, const ChartSeries *series) {
    return series->tone != TONE_PLAIN ? markup_class(series->tone)
                                      : svg_hue(rank_of(chart, series));
}

bool svg_is_cloud(const Chart *chart, const ChartSeries *series) {
    return chart->kind == CHART_PLOT && series->style == SERIES_POINTS &&
           series_count(series) >
               (series->points.count > 0 ? SVG_MOST_MARKERS : MOST_MARKED_VALUES);
}

bool svg_is_crowded(const Chart *chart) {
    size_t crowd = 0;
    EACH (series, &chart->series) {
        crowd += series->style == SERIES_POINTS ? series_count(series) : 0;
    }
    return chart->kind == CHART_PLOT && crowd > MOST_FULL_SIZE_MARKERS;
}

bool svg_is_dotted(const Chart *chart, const ChartSeries *series) {
    return rank_of(chart, series) % 2 == 0;
}

const char *svg_stroke(const Chart *chart, const ChartSeries *series) {
    static const char *const lines[] = {
        "class=\"line\"",
        "class=\"line\" stroke-dasharray=\"8 3\"",
        "class=\"line\" stroke-dasharray=\"2 3\"",
        "class=\"line\" stroke-dasharray=\"9 3 2 3\"",
        "class=\"line\" stroke-dasharray=\"4 6\"",
    };
    if (series->style == SERIES_POINTS) {
        return svg_is_dotted(chart, series) ? "class=\"dots\"" : "class=\"dashes\"";
    }
    return lines[rank_of(chart, series) % COUNT_OF(lines)];
}

const char *svg_fit_label(Arena *arena, const char *text, double pixels) {
    text = terminal_harmless(arena, text);
    if (label_width(text) <= pixels) {
        return text;
    }
    /* Names that start alike often differ at the end, so the last few characters stay. */
    const char *tail = text + strlen(text);
    while (tail > text && (label_width(tail) < pixels / 4 || (*tail & 0xc0) == 0x80)) {
        tail--;
    }
    size_t columns = (size_t)fmax(1, (pixels - label_width(tail)) / label_width("0"));
    const char *head = terminal_cut(arena, text, columns);
    while (columns > 1 && label_width(head) + label_width(tail) > pixels) {
        head = terminal_cut(arena, text, --columns);
    }
    return text_printf(arena, "%s%s", head, tail);
}

const char *svg_tip(Arena *arena, const ChartPoint *point, double value, CellKind unit) {
    const char *tip = text_printf(arena, "%s%s%s", point->label ? point->label : "",
                                  point->label ? ": " : "", chart_value_text(arena, unit, value));
    if (!isfinite(point->low) || !isfinite(point->high)) {
        return tip;
    }
    return text_printf(arena, "%s (%s to %s)", tip, chart_value_text(arena, unit, point->low),
                       chart_value_text(arena, unit, point->high));
}

void svg_write_tip(const char *tip, FILE *out) {
    if (tip) {
        fputs("<title>", out);
        markup_write(tip, out);
        fputs("</title>", out);
    }
}

bool canvas_is_for(const Canvas *canvas, int tier) {
    return canvas->tiers != (tier == SVG_TIERS - 1 ? TIERS_NARROW : TIERS_WIDEST);
}

double canvas_width(const Canvas *canvas, int tier) {
    return tier_widths[tier] - canvas->left - canvas->right;
}

double canvas_percent(const Canvas *canvas, double x) {
    return 100 * scale_place(&canvas->x, x);
}

void canvas_open_tier(const Canvas *canvas, int tier) {
    fprintf(canvas->out, "<g class=\"w%d\">", tier);
}

void canvas_open_stretched(const Canvas *canvas) {
    fprintf(canvas->out,
            "<svg height=\"%.0f\" viewBox=\"0 0 %d %.0f\" preserveAspectRatio=\"none\">",
            canvas->height, SVG_STRETCH, canvas->height);
}

void canvas_text(const Canvas *canvas, const char *class, double percent, double y,
                 const char *anchor, const char *text) {
    FILE *out = canvas->out;
    fprintf(out, *class ? "<text class=\"%s\"" : "<text%s", class);
    fprintf(out, " x=\"%.1f%%\" y=\"%.0f\" text-anchor=\"%s\">", percent, y, anchor);
    markup_write(text, out);
    fputs("</text>", out);
}

void canvas_line(const Canvas *canvas, const char *class, double from_percent, double from_y,
                 double to_percent, double to_y) {
    fprintf(canvas->out, "<line class=\"%s\" x1=\"%.1f%%\" y1=\"%.1f\" x2=\"%.1f%%\" y2=\"%.1f\"/>",
            class, from_percent, from_y, to_percent, to_y);
}

void canvas_marker(const Canvas *canvas, const ChartSeries *series, double percent, double y,
                   const char *tip) {
    static const char *const shapes[] = {
        "M-4 0a4 4 0 108 0a4 4 0 10-8 0",
        "M0-5L5 0 0 5-5 0z",
        "M-3.5-3.5h7v7h-7z",
        "M0-4.5L4.5 4h-9z",
        "M0 4.5L4.5-4h-9z",
    };
    size_t rank = rank_of(canvas->chart, series);
    bool small = svg_is_crowded(canvas->chart);
    FILE *out = canvas->out;
    fprintf(out, "<svg x=\"%.1f%%\" y=\"%.1f\"><path class=\"mark%s\"%s d=\"%s\">", percent, y,
            rank % 2 ? " hollow" : "", small ? " transform=\"scale(.65)\"" : "",
            shapes[rank % COUNT_OF(shapes)]);
    svg_write_tip(tip, out);
    fputs("</path></svg>", out);
}

static void write_legend(const Canvas *canvas) {
    const Chart *chart = canvas->chart;
    FILE *out = canvas->out;
    fputs("<div class=\"legend\">", out);
    EACH (series, &chart->series) {
        if (!series->name || series_count(series) == 0) {
            continue;
        }
        bool line = is_line(chart, series);
        fprintf(out, "<span><svg width=\"%d\" height=\"12\"><g class=\"%s\">", line ? 26 : 12,
                svg_colour(chart, series));
        if (line || svg_is_cloud(chart, series)) {
            fprintf(out, "<path %s d=\"%s\"/>", svg_stroke(chart, series),
                    line ? "M0 6h26" : "M2 8v1.5M9 3v1.5");
        } else {
            canvas_marker(canvas, series, 50, 6, NULL);
        }
        fputs("</g></svg>", out);
        markup_write(series->name, out);
        fputs("</span>", out);
    }
    fputs("</div>\n", out);
}

static void write_axis_title(const Axis *axis, const Scale *scale, const char *class, FILE *out) {
    if (axis->title || scale->logarithmic) {
        fprintf(out, "<div class=\"%s\">", class);
        markup_write(axis->title ? axis->title : "", out);
        fputs(!scale->logarithmic ? "" : axis->title ? " (log scale)" : "log scale", out);
        fputs("</div>", out);
    }
}

static void write_x_axis(const Canvas *canvas) {
    for (int tier = 0; tier < SVG_TIERS; tier++) {
        if (!canvas_is_for(canvas, tier)) {
            continue;
        }
        double width = canvas_width(canvas, tier);
        Ticks ticks = scale_ticks(&canvas->x, width, true);
        canvas_open_tier(canvas, tier);
        EACH (tick, &ticks) {
            double percent = canvas_percent(canvas, tick->value);
            canvas_line(canvas, "grid", percent, 0, percent, canvas->height + 4);
            canvas_text(canvas, "", percent, canvas->height + 17, "middle", tick->label.text);
        }
        fputs("</g>\n", canvas->out);
    }
    canvas_line(canvas, "base", 0, canvas->height, 100, canvas->height);
}

/* Makes room for the labels at the ends of the x axis to stick out. */
static void widen_margins(Canvas *canvas) {
    Ticks ticks = scale_ticks(&canvas->x, tier_widths[SVG_TIERS - 1], true);
    canvas->right = 8;
    EACH (tick, &ticks) {
        canvas->right = fmax(canvas->right, label_width(tick->label.text) / 2 - 6);
    }
    canvas->left = fmax(canvas->left, canvas->right);
}

void figure_open(const Canvas *canvas) {
    const Chart *chart = canvas->chart;
    FILE *out = canvas->out;
    fputs(chart->lanes.count > 0 ? "<figure class=\"lanes\">" : "<figure>", out);
    if (chart->title) {
        fputs("<figcaption>", out);
        markup_write(chart->title, out);
        fputs("</figcaption>", out);
    }
    if (chart->kind != CHART_HISTOGRAM && chart->series.count > 1) {
        write_legend(canvas);
    }
    if (chart->kind == CHART_PLOT) {
        write_axis_title(&chart->y, &canvas->y, "axis", out);
    }
}

void canvas_open(Canvas *canvas) {
    static const char *const classes[] = {"", " narrow", " widest"};
    const Chart *chart = canvas->chart;
    FILE *out = canvas->out;
    bool has_axis = chart->kind != CHART_FLAME;
    if (has_axis) {
        widen_margins(canvas);
    }
    fprintf(out,
            "<div class=\"canvas%s\" style=\"padding:%.0fpx %.0fpx 0 %.0fpx\">"
            "<svg width=\"100%%\" height=\"%.0f\" role=\"img\" aria-label=\"",
            classes[canvas->tiers], canvas->top, canvas->right, canvas->left, canvas->height);
    markup_write(chart->title ? chart->title : "chart", out);
    fputs("\">\n", out);
    if (has_axis) {
        write_x_axis(canvas);
    }
}

void canvas_close(const Canvas *canvas) {
    fputs("</svg>", canvas->out);
    write_axis_title(&canvas->chart->x, &canvas->x, "axis across", canvas->out);
    fputs("</div>", canvas->out);
}

void figure_close(const Canvas *canvas) {
    fputs("</figure>\n", canvas->out);
}
