/* What the values of one metric look like in one case. */
#ifndef ANALYSIS_CASE_SUMMARY_H
#define ANALYSIS_CASE_SUMMARY_H

#include "model/run.h"
#include "model/series.h"
#include "stats/summary.h"

/* What a run is shown and judged by, unless its criteria say otherwise: wall time. */
extern const Metric *const default_metric;

enum {
    PERCENTILE_COUNT = 5,
    FEWEST_TO_BE_EXACT = 3, /* equal values */
};

extern const int percentiles[PERCENTILE_COUNT];

typedef struct {
    Summary summary;
    double percentiles[PERCENTILE_COUNT];
} Distribution;

/* A case whose middle half of the values is spread widely. */
typedef struct {
    const Run *run; /* NULL when there is none */
    const char *case_name;
    double spread; /* as a fraction of the median */
} Noise;

/* Sorts the values. Without any, a tool's own summary serves, with its nearest to a median. */
Summary series_summarise(Series *series);
/* These are of the successful executions. */
Distribution case_distribution(const Case *item, const Metric *metric);
Summary case_summary(const Case *item, const Metric *metric);
Summary case_wall_summary(const Case *item);
/* Whether the values repeat exactly, so that they need no interval. */
bool summary_is_exact(const Summary *summary, const Metric *metric);
bool run_has_series(const Run *run, MetricOrigin origin);

/* Records the case if it is noisy, unless `noise` has one already. */
void noise_check(Noise *noise, const Run *run, const char *case_name, const Summary *summary);
/* Whether it was measured with no other side. */
bool run_is_alone(const Run *run);
/* Of a run by itself. In a session of several sides it is the comparison that tells. */
Noise run_noise(const Run *run, const Metric *metric);

/* What another tool gave beside its times. It gets no verdict. */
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
