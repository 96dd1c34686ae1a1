/* Charts as data. HTML draws every kind as SVG; text and Markdown draw only histograms.
 * Give all the points: the renderer thins or bins them. Everything is borrowed. */
#ifndef RENDER_CHART_H
#define RENDER_CHART_H

#include "render/cell.h"

typedef enum {
    CHART_HISTOGRAM, /* the x values of each series, over shared bins */
    CHART_PLOT,      /* x against y; low and high, where known, are error bars on y */
    CHART_INTERVALS, /* one labelled row for each point: x, from low to high */
} ChartKind;

typedef struct {
    const char *title;
    CellKind unit; /* how ticks are written */
    bool logarithmic;
} Axis;

typedef struct {
    double x;
    double y;
    double low; /* NaN for none */
    double high;
    const char *label;
} ChartPoint;

typedef enum {
    SERIES_POINTS,
    SERIES_LINE,
    SERIES_STEPS,
} SeriesStyle;

/* Each series gets its own marker or dash, so colour is never the only signal. */
typedef struct {
    const char *name;
    SeriesStyle style;
    Tone tone;
    LIST(ChartPoint) points;
    NumberList values; /* instead of points: a histogram's data, or a plot's y over x = 1, 2, ... */
} ChartSeries;

/* A labelled reference line: across a plot at y, or through intervals at x. */
typedef struct {
    const char *label;
    double at;
    Tone tone;
} ChartRule;

typedef struct {
    ChartKind kind;
    const char *title;
    Axis x;
    Axis y;
    LIST(ChartSeries) series;
    LIST(ChartRule) rules;
} Chart;

/* A series' points, whichever way they were given. */
size_t series_count(const ChartSeries *series);
ChartPoint series_point(const ChartSeries *series, ChartKind kind, size_t index);
/* A value on an axis of this unit, as people read it. */
const char *chart_value_text(Arena *arena, CellKind unit, double value);

#endif
