/* The steps of comparison_new, for the files that make it up. */
#ifndef ANALYSIS_COMPARISON_STEPS_H
#define ANALYSIS_COMPARISON_STEPS_H

#include "analysis/comparison.h"

/* The sum of some metrics (a mask of 1U << metric); NaN for a failed sample. */
double sample_sum(const Sample *sample, unsigned metrics);
/* The known sums of a case's samples, sorted. */
NumberList case_sorted_sums(Arena *arena, const Case *item, unsigned metrics);

/* Sets both summaries, and leaves the case out if either side has no time above zero. */
void case_comparison_summarise(CaseComparison *item, const NumberList *before,
                               const NumberList *after);
/* The factor by which a coarse clock widens the case's interval; 1 for a fine one. */
double case_comparison_tick_factor(const CaseComparison *item);

/* These take matched cases, and fill in every figure and verdict. */
void comparison_judge_paired(Comparison *comparison);
void comparison_judge_apart(Comparison *comparison);
Estimate comparison_of_metrics_paired(const Comparison *comparison, unsigned metrics);
Estimate comparison_of_metrics_apart(const Comparison *comparison, unsigned metrics);

void comparison_add_warnings(Arena *arena, Comparison *comparison);

/* The one CaseComparison.left_out that has a warning code of its own. */
extern const char left_out_for_its_input[];

#endif
