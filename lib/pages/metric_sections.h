/* What a run is judged by, and what a comparison did to the other metrics. */
#ifndef PAGES_METRIC_SECTIONS_H
#define PAGES_METRIC_SECTIONS_H

#include "analysis/comparison.h"
#include "render/document.h"

/* Says which metric the figures are of, unless it is wall time. */
void judged_metric_line(Node *page, const Run *run, const Metric *metric);
/* "metric" and "metrics"; for people, the limits that are kept, and with `tells_costs` the others
 * and whatever else clearly got worse. */
void metrics_section(Node *page, const Comparison *comparison, bool tells_costs);
/* For one of comparison_costs that has no limit: "Got worse: peak RSS, 3.00× as much (...)". */
const char *cost_sentence(Arena *arena, const MetricChange *cost);
/* A line for each of comparison_costs. */
void costs_lines(Node *page, const MetricChangeList *costs);
/* "peak RSS of big.txt is beyond its limit of 5%: 3.00× as much (10.0 MiB, then 30.0 MiB)". */
const char *limit_phrase(Arena *arena, const MetricChange *limit, bool is_first);

#endif
