/* The cases of a run: summaries for people, and every sample for programs. Also
 * (run_provenance.c) what they were measured on. */
#ifndef PAGES_RUN_CASES_H
#define PAGES_RUN_CASES_H

#include "model/run.h"
#include "render/document.h"

/* "cases" with every sample, for programs. */
void run_cases_keys(Node *page, const Run *run);
/* One row for each case, for people. */
void run_cases_table(Node *page, const Run *run);
/* Percentiles, histograms and counters, for people; `with_cases` puts the table above first. */
void run_distribution_section(Node *page, const Run *run, bool with_cases);
/* Makes the samples of all cases the page's CSV. */
void run_samples_csv(Node *page, const Run *run);

/* The processor, its cores and the memory; empty when none is known. */
const char *hardware_phrase(Arena *arena, const Machine *machine);
/* "gcc 12.2.0, python 3.11.2"; empty when none is known. */
const char *toolchain_phrase(Arena *arena, const Run *run);
/* The code, definition, inputs and machine. */
void run_provenance_section(Node *page, const Run *run);

#endif
