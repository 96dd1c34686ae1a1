/* One run as a page. All that is given must live as long as the page. */
#ifndef ANALYSIS_RUN_PAGE_H
#define ANALYSIS_RUN_PAGE_H

#include "model/experiment.h"
#include "model/profile.h"
#include "pages/comparison_page.h"

/* A run with its samples, and what the notebook knows about it. */
typedef struct {
    const Run *run;
    const Comparison *comparison; /* NULL without a control or a "before" */
    PartList parts;               /* of its experiment's prediction */
    bool is_baseline;
    int64_t controls_id; /* the run that it is the control of */
    NoteList notes;
    ProfileList profiles;
} RunFacts;

void run_page(Node *page, const RunFacts *facts, PageDetail detail);

/* The parts of that page. */

/* "cases" with every sample, for programs. */
void run_cases_keys(Node *page, const Run *run);
/* One row for each case, for people. */
void run_cases_table(Node *page, const Run *run);
/* Percentiles, histograms and counters, for people; `with_cases` puts the table above first. */
void run_distribution_section(Node *page, const Run *run, bool with_cases);
/* Makes the samples of all cases the page's CSV. */
void run_samples_csv(Node *page, const Run *run);
/* The code, definition, inputs and machine. */
void run_provenance_section(Node *page, const Run *run);

#endif
