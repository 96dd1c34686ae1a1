/* y against x. However many points there are, no more is drawn than the picture can show. */
#include "render/markup.h"
#include "render/svg.h"

#include <math.h>

enum {
    PLOT_HEIGHT = 210,
    SAMPLES_HEIGHT = 141,
    CLOUD_COLUMNS = 200,
    CLOUD_CELL = 3, /* pixels down */
    CLOUD_ROWS = PLOT_HEIGHT / CLOUD_CELL + 1,
};

typedef struct {
    double left;
    double right;
    double top;
    double bottom;
} Box;

/* The room that is taken in one tier. */
typedef struct {
    const Canvas *canvas;
    Arena *arena;
    double width;
    LIST(Box) labels;
    LIST(Box) markers;
} Layout;

static double pixel_y(const Canvas *canvas, double y) {
    return (1 - scale_place(&canvas->y, y)) * canvas->height;
}

static bool can_show(const Canvas *canvas, const ChartPoint *point) {
    return scale_can_show(&canvas->x, point->x) && scale_can_show(&canvas->y, point->y);
}

static bool has_error_bar(const Canvas *canvas, const ChartPoint *point) {
    return scale_can_show(&canvas->y, point->low) && scale_can_show(&canvas->y, point->high) &&
           point->low < point->high;
}

/* Marks the cells of a grid that hold a point, and draws each run of them down a column. */
static void write_cloud(const Canvas *canvas, const ChartSeries *series) {
    bool filled[CLOUD_COLUMNS + 1][CLOUD_ROWS + 1] = {0};
    for (size_t i = 0; i < series_count(series); i++) {
        ChartPoint point = series_point(series, CHART_PLOT, i);
        if (can_show(canvas, &point)) {
            filled[lround(scale_place(&canvas->x, point.x) * CLOUD_COLUMNS)]
                  [lround(pixel_y(canvas, point.y) / CLOUD_CELL)] = true;
        }
    }
    /* A dot is the round end of a stroke; a dash is a short piece of a wide one. */
    int dash = svg_is_dotted(canvas->chart, series) ? 0 : 2;
    for (int column = 0; column <= CLOUD_COLUMNS; column++) {
        int run = 0;
        for (int row = 0; row <= CLOUD_ROWS; row++) {
            if (!filled[column][row] && run > 0) {
                fprintf(canvas->out, "M%d %dv%d", column * SVG_STRETCH / CLOUD_COLUMNS,
                        (row - run) * CLOUD_CELL - dash / 2, (run - 1) * CLOUD_CELL + dash);
            }
            run = filled[column][row] ? run + 1 : 0;
        }
    }
}

/* Points that fall in one column of the picture are drawn as their highest, lowest and last. */
static void write_line(const Canvas *canvas, const ChartSeries *series) {
    long column = -1;
    double top = 0;
    double bottom = 0;
    double last = 0;
    size_t count = series_count(series);
    long grain = count > SVG_STRETCH ? SVG_STRETCH / CLOUD_COLUMNS : 1;
    for (size_t i = 0; i <= count; i++) {
        ChartPoint point = i < count ? series_point(series, CHART_PLOT, i) : (ChartPoint){NAN};
        bool shown = can_show(canvas, &point);
        long x =
            shown ? lround(scale_place(&canvas->x, point.x) * SVG_STRETCH) / grain * grain : -1;
        double y = shown ? pixel_y(canvas, point.y) : 0;
        if (x != column) {
            if (top < bottom) {
                fprintf(canvas->out, "V%.1fV%.1fV%.1f", top, bottom, last);
            }
            if (shown) {
                bool steps = series->style == SERIES_STEPS;
                fprintf(canvas->out,
                        column < 0 ? "M%ld %.1f"
                        : steps    ? "H%ldV%.1f"
                                   : "L%ld %.1f",
                        x, y);
            }
            column = x;
            top = bottom = y;
        }
        top = fmin(top, y);
        bottom = fmax(bottom, y);
        last = y;
    }
}

static bool has_markers(const Canvas *canvas, const ChartSeries *series) {
    return !svg_is_cloud(canvas->chart, series) &&
           (series->style == SERIES_POINTS || series_count(series) == 1);
}

static void write_series(const Canvas *canvas, const ChartSeries *series) {
    SCOPED_ARENA(scratch);
    fprintf(canvas->out, "<g class=\"%s\">", svg_colour(canvas->chart, series));
    if (!has_markers(canvas, series)) {
        canvas_open_stretched(canvas);
        fprintf(canvas->out, "<path %s d=\"", svg_stroke(canvas->chart, series));
        (svg_is_cloud(canvas->chart, series) ? write_cloud : write_line)(canvas, series);
        fputs("\"/></svg>", canvas->out);
    }
    for (size_t i = 0; i < series_count(series) && series_count(series) <= SVG_MOST_MARKERS; i++) {
        ChartPoint point = series_point(series, CHART_PLOT, i);
        if (!can_show(canvas, &point)) {
            continue;
        }
        double percent = canvas_percent(canvas, point.x);
        if (has_error_bar(canvas, &point)) {
            canvas_line(canvas, svg_is_crowded(canvas->chart) ? "span thin" : "span", percent,
                        pixel_y(canvas, point.low), percent, pixel_y(canvas, point.high));
        }
        if (has_markers(canvas, series)) {
            canvas_marker(canvas, series, percent, pixel_y(canvas, point.y),
                          svg_tip(&scratch, &point, point.y, canvas->y.unit));
        }
    }
    fputs("</g>\n", canvas->out);
}

static bool meets_any(const Box *box, const Box *others, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (box->left < others[i].right && others[i].left < box->right &&
            box->top < others[i].bottom && others[i].top < box->bottom) {
            return true;
        }
    }
    return false;
}

typedef struct {
    const char *text;
    const char *class;
    double percent;
    double y;     /* of its foot */
    int leaning;  /* 0 starts at `percent`, 1 is centred on it and 2 ends there */
    bool insists; /* it may cover markers, though never another label */
} Label;

static bool place_label(Layout *layout, Label label) {
    static const char *const anchors[] = {"start", "middle", "end"};
    const Canvas *canvas = layout->canvas;
    double width = label_width(label.text);
    double left = label.percent / 100 * layout->width - width * label.leaning / 2;
    Box box = {left - 2, left + width + 2, label.y - 12, label.y + 4};
    if (left < 0 || left + width > layout->width + canvas->right || box.top < -canvas->top ||
        box.bottom > canvas->height + 2 ||
        meets_any(&box, layout->labels.items, layout->labels.count) ||
        (!label.insists && meets_any(&box, layout->markers.items, layout->markers.count))) {
        return false;
    }
    LIST_ADD(layout->arena, &layout->labels, box);
    canvas_text(canvas, label.class, label.percent, label.y, anchors[label.leaning], label.text);
    return true;
}

static void label_rule(Layout *layout, const ChartRule *rule) {
    static const int leanings[] = {0, 2, 1};
    double y = pixel_y(layout->canvas, rule->at);
    Label label = {
        .text = svg_fit_label(layout->arena, rule->label, layout->width * 0.95),
        .class = text_printf(layout->arena, "note %s", markup_class(rule->tone)),
    };
    for (int attempt = 0; attempt < 12; attempt++) {
        label.leaning = leanings[attempt / 2 % 3];
        label.percent = 1 + 49 * label.leaning;
        label.y = attempt % 2 ? y + 14 : y - 5;
        label.insists = attempt >= 6;
        if (place_label(layout, label)) {
            return;
        }
    }
}

static void label_point(Layout *layout, const ChartPoint *point) {
    static const int leanings[] = {1, 0, 2};
    const Canvas *canvas = layout->canvas;
    double y = pixel_y(canvas, point->y);
    bool bar = has_error_bar(canvas, point);
    double above = fmin(y - 5, bar ? pixel_y(canvas, point->high) : y) - 5;
    double below = fmax(y + 5, bar ? pixel_y(canvas, point->low) : y) + 13;
    Label label = {
        .text = svg_fit_label(layout->arena, point->label, layout->width / 2),
        .class = "name",
        .percent = canvas_percent(canvas, point->x),
    };
    for (int attempt = 0; attempt < 6; attempt++) {
        label.leaning = leanings[attempt / 2];
        label.y = attempt % 2 ? below : above;
        if (place_label(layout, label)) {
            return;
        }
    }
}

/* A point whose label finds no free place goes without; its marker's tip still names it. */
static void write_labels(const Canvas *canvas, int tier) {
    SCOPED_ARENA(scratch);
    Layout layout = {.canvas = canvas, .arena = &scratch, .width = canvas_width(canvas, tier)};
    LIST(const ChartPoint *) labelled = {0};
    EACH (series, &canvas->chart->series) {
        for (size_t i = 0; i < series->points.count && i < SVG_MOST_MARKERS; i++) {
            const ChartPoint *point = &series->points.items[i];
            if (can_show(canvas, point) && has_markers(canvas, series)) {
                double x = scale_place(&canvas->x, point->x) * layout.width;
                double y = pixel_y(canvas, point->y);
                LIST_ADD(&scratch, &layout.markers, (Box){x - 5, x + 5, y - 5, y + 5});
            }
            if (can_show(canvas, point) && point->label) {
                LIST_ADD(&scratch, &labelled, point);
            }
        }
    }
    canvas_open_tier(canvas, tier);
    EACH (rule, &canvas->chart->rules) {
        if (rule->label && scale_can_show(&canvas->y, rule->at)) {
            label_rule(&layout, rule);
        }
    }
    /* In a crowd a label could belong to any of its neighbours. */
    bool crowded = (double)layout.markers.count * 8 > layout.width;
    for (size_t i = 0; i < labelled.count && !crowded; i++) {
        label_point(&layout, labelled.items[i]);
    }
    fputs("</g>\n", canvas->out);
}

static void include_series(Canvas *canvas, const ChartSeries *series) {
    for (size_t i = 0; i < series_count(series); i++) {
        ChartPoint point = series_point(series, CHART_PLOT, i);
        if (can_show(canvas, &point)) {
            scale_include(&canvas->x, point.x);
            scale_include(&canvas->y, point.y);
            if (has_error_bar(canvas, &point)) {
                scale_include(&canvas->y, point.low);
                scale_include(&canvas->y, point.high);
            }
        }
    }
}

static void write_y_axis(const Canvas *canvas, const Ticks *ticks) {
    EACH (tick, ticks) {
        double y = pixel_y(canvas, tick->value);
        canvas_line(canvas, "grid", 0, y, 100, y);
    }
    fputs("<g transform=\"translate(-6)\">", canvas->out);
    EACH (tick, ticks) {
        canvas_text(canvas, "", 0, pixel_y(canvas, tick->value) + 3, "end", tick->label.text);
    }
    fputs("</g>\n", canvas->out);
    EACH (rule, &canvas->chart->rules) {
        if (scale_can_show(&canvas->y, rule->at)) {
            SCOPED_ARENA(scratch);
            double y = pixel_y(canvas, rule->at);
            canvas_line(canvas, text_printf(&scratch, "guide %s", markup_class(rule->tone)), 0, y,
                        100, y);
        }
    }
}

void svg_write_plot(const Chart *chart, FILE *out) {
    Canvas canvas = {chart,
                     out,
                     scale_empty(&chart->x),
                     scale_empty(&chart->y),
                     .top = 10,
                     .height = SAMPLES_HEIGHT};
    EACH (series, &chart->series) {
        include_series(&canvas, series);
        canvas.height = series->points.count > 0 ? PLOT_HEIGHT : canvas.height;
    }
    if (canvas.x.low > canvas.x.high) {
        return;
    }
    EACH (rule, &chart->rules) {
        scale_include(&canvas.y, rule->at);
    }
    scale_pad(&canvas.x, 0.04);
    scale_pad(&canvas.y, 0.1);
    Ticks ticks = scale_ticks(&canvas.y, canvas.height, false);
    EACH (tick, &ticks) {
        canvas.left = fmax(canvas.left, label_width(tick->label.text) + 6);
    }
    figure_open(&canvas);
    canvas_open(&canvas);
    write_y_axis(&canvas, &ticks);
    EACH (series, &chart->series) {
        write_series(&canvas, series);
    }
    for (int tier = 0; tier < SVG_TIERS; tier++) {
        write_labels(&canvas, tier);
    }
    canvas_close(&canvas);
    figure_close(&canvas);
}
