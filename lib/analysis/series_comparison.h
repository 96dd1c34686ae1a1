/* Judges pairs of series of any metric, each by itself and all together. A speedup above 1 is
 * better whichever way the metric points, and lower counts as better where that is unknown.
 * docs/statistics.md has the method. */
#ifndef ANALYSIS_SERIES_COMPARISON_H
#define ANALYSIS_SERIES_COMPARISON_H

#include "analysis/case_summary.h"
#include "stats/verdict.h"

/* Why a case has no verdict and no part in the overall figures. */
typedef enum {
    LEFT_IN,
    LEFT_OUT_INPUT_CHANGED,
    LEFT_OUT_SKIPPED,
    LEFT_OUT_NO_SAMPLE, /* on one side */
    LEFT_OUT_ZERO,      /* one side's median has no ratio, and the metric is not counted */
    LEFT_OUT_NO_PAIR,   /* no round succeeded on both sides */
    LEFT_OUT_SIMULATED, /* on one side only */
} LeftOut;

/* One metric of a case that both sides have. Unknown figures are NaN. */
typedef struct {
    const char *name;
    const Case *before;
    const Case *after;
    const Metric *metric;
    Summary before_summary;
    Summary after_summary;
    LeftOut left_out;
    bool sliced;      /* the sliced rounds are the pairs, where they have the metric */
    Estimate speedup; /* unknown where a value is zero or negative */
    /* What decides. It is the speedup, or else what the difference amounts to as a share of the
     * median before: from 0 to infinity, both included. */
    Estimate gain;
    bool exact;         /* each side repeats one value */
    double p;           /* only for sides measured apart */
    Verdict verdict;    /* VERDICT_NONE when left out */
    size_t pairs;       /* only for controlled sides, like the next */
    double total_ratio; /* the speedup of the totals over the paired rounds */
} CaseComparison;

typedef LIST(CaseComparison) CaseComparisonList;

typedef struct {
    bool controlled;
    double alpha;      /* of the overall interval; the cases share it among them */
    double drift;      /* the factor that a verdict on sides measured apart must allow for */
    bool overall_only; /* saves the work on all but the overall speedup and verdict */
    double threshold;  /* 0 for the default */
} Method;

/* As in Comparison. */
typedef struct {
    size_t counted;
    Estimate speedup;
    Estimate gain;
    bool exact;
    Verdict verdict;
    size_t rounds;
    double total_ratio;
    bool tail;
} Overall;

/* With no figures yet. */
CaseComparison case_comparison_new(const Case *before, const Case *after, const Metric *metric);
/* The same cases and rounds in another metric. */
CaseComparison case_comparison_like(const CaseComparison *item, const Metric *metric);
/* Fills in every figure and verdict. Cases that are left out already stay so. */
Overall series_compare(CaseComparisonList *cases, Method method);

#endif
