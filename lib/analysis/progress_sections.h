/* Progress as sections of a report. */
#ifndef ANALYSIS_PROGRESS_SECTIONS_H
#define ANALYSIS_PROGRESS_SECTIONS_H

#include "analysis/goals.h"

/* A benchmark, how far it has come, and its goals. */
typedef struct {
    const char *benchmark;
    Progress progress;
    GoalStatusList goals;
} Standing;

/* "words is 2.40× faster than its baseline". It claims no more than was shown. */
const char *progress_headline(Arena *arena, const Standing *standing);
/* The answer: baseline, now, the speedup with its basis, and the goals. */
void progress_section(Node *page, const Standing *standing);
/* Each case at the baseline and now, with its response-time class. Returns the table of "cases". */
Node *progress_cases_section(Node *page, const Progress *progress);
/* Each case's chained speedup with its interval. Nothing on another basis. */
void progress_chained_chart(Node *page, const Progress *progress);

/* What the table of several benchmarks needs of one. */
typedef struct {
    const char *benchmark;
    int64_t baseline_id;
    int64_t current_id;
    Estimate speedup;
    Basis basis;
    const char *finding;
    Cell goals;
} Overview;

typedef LIST(Overview) OverviewList;

/* Nothing in the result points into `standing`. */
Overview overview_of(Arena *arena, const Standing *standing);
/* "benchmarks" and their "geometric_mean". `only` names the one that the rest of the page is about,
 * or is NULL. */
void overview_section(Node *page, const OverviewList *benchmarks, const char *only);

#endif
