/* An axis: where a value lies on it, and which round values to label. */
#ifndef RENDER_SCALE_H
#define RENDER_SCALE_H

#include "base/format.h"
#include "render/chart.h"

typedef struct {
    CellKind unit;
    bool logarithmic;
    double low; /* above `high` while it is empty */
    double high;
} Scale;

typedef struct {
    double value;
    Formatted label;
} Tick;

enum {
    MOST_TICKS = 10,
};

typedef struct {
    Tick items[MOST_TICKS];
    size_t count;
} Ticks;

Scale scale_empty(const Axis *axis);
/* False for what is not finite, and on a logarithmic scale for what is not above zero. */
bool scale_can_show(const Scale *scale, double value);
void scale_include(Scale *scale, double value);
/* Adds this share of its length at each end; a single value gets room around it. */
void scale_pad(Scale *scale, double share);
/* From 0 at the low end to 1 at the high end. */
double scale_place(const Scale *scale, double value);
/* The finest round ticks whose labels stay apart on an axis of this many pixels. */
Ticks scale_ticks(const Scale *scale, double pixels, bool horizontal);

/* An upper bound in pixels for a chart's label, in any common font. */
double label_width(const char *text);

#endif
