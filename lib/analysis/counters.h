/* The figures that another tool gave beside its times. They get no verdict. */
#ifndef ANALYSIS_COUNTERS_H
#define ANALYSIS_COUNTERS_H

#include "model/series.h"

typedef struct {
    double median; /* of all that the tool gave, for an execution or for the whole case */
    double n;      /* NaN where it gave nothing for an execution */
} CounterFigure;

typedef struct {
    double before;
    double after;
    double fraction; /* by which they differ, either way; NaN where that has no meaning */
} CounterChange;

CounterFigure counter_figure(const Series *counter);
CounterChange counter_change(const Series *before, const Series *after);

#endif
