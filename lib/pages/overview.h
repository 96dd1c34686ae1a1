/* Several benchmarks in one table. */
#ifndef ANALYSIS_OVERVIEW_H
#define ANALYSIS_OVERVIEW_H

#include "pages/progress_sections.h"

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
