/* Figures over several cases, each labelled with the question that it answers. */
#ifndef PAGES_MEANS_H
#define PAGES_MEANS_H

#include "analysis/comparison.h"
#include "render/document.h"

/* "means" in JSON, always. People see it when two or more cases count. */
void means_section(Node *page, const Comparison *comparison);
/* Latency beside throughput ("throughput" in JSON), for the cases whose work is known. */
void throughput_section(Node *page, const Comparison *comparison);
/* The same for one run with its samples. */
void throughput_run_section(Node *page, const Run *run);

#endif
