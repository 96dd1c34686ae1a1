/* The charts of a run or a comparison. They copy what they show, so the runs need not outlive them.
 * At most `most_cases` cases get charts of their own. */
#ifndef PAGES_CHARTS_H
#define PAGES_CHARTS_H

#include "analysis/comparison.h"
#include "render/document.h"

enum {
    MOST_CHARTED_CASES = 50 /* on the page of one run or comparison */
};

/* For HTML: the speedups with their intervals; for each case both distributions, and the samples in
 * the order measured. */
void comparison_charts(Node *page, const Comparison *comparison, size_t most_cases);
/* The same without the speedups. */
void comparison_case_charts(Node *page, const Comparison *comparison, size_t most_cases);
/* For HTML: each case's distribution, and its samples in the order measured. */
void run_charts(Node *page, const Run *run, const Metric *metric, size_t most_cases);
/* For text and Markdown: each case's distribution. */
void run_histograms(Node *page, const Run *run, const Metric *metric, size_t most_cases);
/* For speedups in this metric. */
Axis gain_axis(Arena *arena, const Metric *metric);

#endif
