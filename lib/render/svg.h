/* Charts as inline SVG.
 *
 * A chart stretches with the page while its text keeps its size: x is a percentage and y is in
 * pixels. So which labels fit depends on the width. They are laid out once for each of a few tiers
 * of width, at the tier's narrowest, and page.css shows the tier that applies. */
#ifndef RENDER_SVG_H
#define RENDER_SVG_H

#include "render/scale.h"

#include <stdio.h>

enum {
    SVG_TIERS = 3,
    SVG_MOST_MARKERS = 250, /* in one series */
    SVG_LINE_HEIGHT = 15,
    SVG_STRETCH = 1000, /* the units across a stretched layer */
};

/* A figure may hold one canvas for the narrower tiers and another for the widest. */
typedef enum {
    TIERS_ALL,
    TIERS_NARROW,
    TIERS_WIDEST,
} Tiers;

/* The area that the data is drawn in. */
typedef struct {
    const Chart *chart;
    FILE *out;
    Scale x;
    Scale y;
    double left; /* the margins around it, in pixels */
    double right;
    double top;
    double height;
    Tiers tiers;
} Canvas;

/* A figure with its caption and legend; nothing for a chart without data. */
void svg_write_plot(const Chart *chart, FILE *out);
void svg_write_intervals(const Chart *chart, FILE *out);
void svg_write_histogram(const Chart *chart, FILE *out);
void svg_write_boxes(const Chart *chart, FILE *out);

void figure_open(const Canvas *canvas);
void figure_close(const Canvas *canvas);
/* Draws the x axis, and widens the margins for its labels. */
void canvas_open(Canvas *canvas);
void canvas_close(const Canvas *canvas);
bool canvas_is_for(const Canvas *canvas, int tier);
double canvas_width(const Canvas *canvas, int tier);
double canvas_percent(const Canvas *canvas, double x);
void canvas_open_tier(const Canvas *canvas, int tier);
/* Inside it x runs from 0 to SVG_STRETCH, for paths. It is closed by </svg>. */
void canvas_open_stretched(const Canvas *canvas);
/* `anchor` is "start", "middle" or "end". */
void canvas_text(const Canvas *canvas, const char *class, double percent, double y,
                 const char *anchor, const char *text);
void canvas_line(const Canvas *canvas, const char *class, double from_percent, double from_y,
                 double to_percent, double to_y);
/* A series' marker. `tip`, if not NULL, shows when it is pointed at. */
void canvas_marker(const Canvas *canvas, const ChartSeries *series, double percent, double y,
                   const char *tip);

const char *svg_hue(size_t rank);
const char *svg_colour(const Chart *chart, const ChartSeries *series);
/* The attributes that make a path a line of this series, or a cloud of its points. */
const char *svg_stroke(const Chart *chart, const ChartSeries *series);
/* Whether a series has too many points to give each a marker. */
bool svg_is_cloud(const Chart *chart, const ChartSeries *series);
/* Whether markers and error bars are drawn smaller. */
bool svg_is_crowded(const Chart *chart);
/* Clouds take turns at being dots and dashes. */
bool svg_is_dotted(const Chart *chart, const ChartSeries *series);
/* Harmless, and cut in the middle to fit. */
const char *svg_fit_label(Arena *arena, const char *text, double pixels);
/* "name: 2.08× (1.98× to 2.17×)" */
const char *svg_tip(Arena *arena, const ChartPoint *point, double value, CellKind unit);
/* Nothing for NULL. */
void svg_write_tip(const char *tip, FILE *out);

#endif
