/* What a run is judged by, and what a comparison did to the other metrics. */
#ifndef PAGES_METRIC_SECTIONS_H
#define PAGES_METRIC_SECTIONS_H

#include "analysis/comparison.h"
#include "render/document.h"

/* Says which metric the figures are of, unless it is wall time. */
void judged_metric_line(Node *page, const Run *run, const Metric *metric);
/* "metric" and "metrics"; for people, whatever else clearly got worse, and the limits that are in
 * no worse a state than `worst_told`. */
void metrics_section(Node *page, const Comparison *comparison, LimitState worst_told);
/* A line for each of comparison_costs. */
void costs_lines(Node *page, const MetricChangeList *costs);
/* "peak RSS of big.txt is beyond its limit of 5%: 3.00× as much (10.0 MiB, then 30.0 MiB)". */
const char *limit_phrase(Arena *arena, const MetricChange *limit, bool is_first);

#endif
