/* Charts as data. HTML draws every kind as SVG; text and Markdown draw only histograms.
 * Give all the points: the renderer thins or bins them. Everything is borrowed. */
#ifndef RENDER_CHART_H
#define RENDER_CHART_H

#include "render/cell.h"

typedef enum {
    CHART_HISTOGRAM, /* the x values of each series, over shared bins */
    CHART_PLOT,      /* x against y; low and high, where known, are error bars on y */
    CHART_INTERVALS, /* one labelled row for each point: x, from low to high */
    CHART_FLAME,     /* lanes of boxes whose rows go up, with no axis */
    CHART_TIMELINE,  /* lanes of boxes whose rows go down, each with a name */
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

typedef enum {
    BOX_FILLED,
    BOX_HOLLOW,
    BOX_DASHED,
    BOX_DOTTED, /* no box, but a line through where it would be */
} BoxStyle;

typedef struct {
    BoxStyle style;
    Tone tone;
    size_t hue;      /* which colour a plain tone has */
    double strength; /* of the filling, from 0 to 1 */
    bool flagged;    /* with a heavy outline and a pointer */
} BoxLook;

typedef struct {
    size_t row;
    double from;
    double to;
    BoxLook look;
    const char *label;  /* cut to fit; any of these may be NULL */
    const char *sign;   /* before the label, and the last to go */
    const char *remark; /* after the label, where there is room */
    const char *tip;
} ChartBox;

/* Unlike points, boxes are all drawn. */
typedef struct {
    const char *title;
    size_t rows;
    StringList row_names;
    LIST(ChartBox) boxes;
} ChartLane;

typedef struct {
    BoxLook look;
    const char *meaning;
} ChartKey;

typedef struct {
    ChartKind kind;
    const char *title;
    Axis x;
    Axis y;
    LIST(ChartSeries) series;
    LIST(ChartRule) rules;
    LIST(ChartLane) lanes;
    LIST(ChartKey) keys;
    double extent; /* the lanes' x goes from 0 to this */
} Chart;

/* A series' points, whichever way they were given. */
size_t series_count(const ChartSeries *series);
ChartPoint series_point(const ChartSeries *series, ChartKind kind, size_t index);
/* A value on an axis of this unit, as people read it. */
const char *chart_value_text(Arena *arena, CellKind unit, double value);

#endif
